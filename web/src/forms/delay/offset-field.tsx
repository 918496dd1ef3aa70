import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { DurationInput } from "../fields/duration-field.tsx";
import { useField } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { useTyped } from "../fields/use-typed.ts";
import { OrMapped } from "../mapping/or-mapped.tsx";
import { asText } from "../written.ts";

interface Offset {
  isBefore: boolean;
  length: Json | undefined;
}

function unsigned(length: Json | undefined): string | undefined {
  return (
    asText(length)
      .trim()
      .replace(/^[+-]\s*/, "") || undefined
  );
}

function readOffset(value: Json | undefined): Offset {
  const text = asText(value).trim();
  return { isBefore: text === "" || text.startsWith("-"), length: unsigned(text) };
}

function writeOffset({ isBefore, length }: Offset): string | undefined {
  return length === undefined ? undefined : (isBefore ? "-" : "") + (unsigned(length) ?? "");
}

/** A sign that is typed chooses the direction. */
function withLength({ isBefore }: Offset, length: Json | undefined): Offset {
  const [sign] = asText(length);
  return { isBefore: sign === "-" || (sign !== "+" && isBefore), length };
}

export function OffsetField(): ReactNode {
  return (
    <OrMapped name="offset" label="Offset" description='A field that holds a length. "-24h" is a day before.'>
      <FixedOffsetField />
    </OrMapped>
  );
}

function FixedOffsetField(): ReactNode {
  const field = useField("offset");
  const [offset, setOffset] = useTyped(field.value, field.set, readOffset, writeOffset);
  return (
    <Frame field={field}>
      <DurationInput
        label="Offset"
        description="To go on earlier or later than that time, such as a day before."
        placeholder="None"
        value={offset.length}
        onChange={(length) => setOffset(withLength(offset, length))}
        error={errorOf(field)}
        readOnly={field.readOnly}
      >
        <NativeSelect
          aria-label="Before or after"
          flex="none"
          data={["before", "after"]}
          value={offset.isBefore ? "before" : "after"}
          onChange={({ target }) => setOffset({ length: unsigned(offset.length), isBefore: target.value === "before" })}
          disabled={field.readOnly}
        />
      </DurationInput>
    </Frame>
  );
}
