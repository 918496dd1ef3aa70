import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { DurationInput } from "../fields/duration-field.tsx";
import { useField } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { useTyped } from "../fields/use-typed.ts";
import { asText } from "../written.ts";

interface Offset {
  isBefore: boolean;
  length: Json | undefined;
}

function readOffset(value: Json | undefined): Offset {
  const text = asText(value).trim();
  return { isBefore: text === "" || text.startsWith("-"), length: text.replace(/^[+-]\s*/, "") || undefined };
}

function writeOffset({ isBefore, length }: Offset): string | undefined {
  return length === undefined ? undefined : (isBefore ? "-" : "") + asText(length).replace(/^[+-]/, "");
}

export function OffsetField(): ReactNode {
  const field = useField("offset");
  const [offset, setOffset] = useTyped(field.value, field.set, readOffset, writeOffset);
  return (
    <Frame field={field}>
      <DurationInput
        label="Offset"
        description="To go on earlier or later than that time, such as a day before."
        placeholder="None"
        value={offset.length}
        onChange={(length) => setOffset({ ...offset, length })}
        error={errorOf(field)}
        readOnly={field.readOnly}
      >
        <NativeSelect
          aria-label="Before or after"
          flex="none"
          data={["before", "after"]}
          value={offset.isBefore ? "before" : "after"}
          onChange={({ target }) => setOffset({ ...offset, isBefore: target.value === "before" })}
          disabled={field.readOnly}
        />
      </DurationInput>
    </Frame>
  );
}
