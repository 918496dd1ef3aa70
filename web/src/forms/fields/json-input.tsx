import { Textarea, type TextareaProps } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import classes from "./fields.module.css";
import { useTyped } from "./use-typed.ts";

function parse(text: string, isRequired: boolean): { value?: Json; fault?: string } {
  try {
    return text.trim() === "" && !isRequired ? {} : { value: JSON.parse(text) };
  } catch (error) {
    return { fault: `This is not valid JSON yet, so the last valid value stays. ${(error as Error).message}` };
  }
}

interface Props extends Pick<TextareaProps, "aria-label" | "error" | "readOnly" | "minRows" | "placeholder"> {
  /** Emptying it leaves the value as it is. */
  isRequired?: boolean;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
}

export function JsonInput({ value, onChange, error, isRequired = false, ...shown }: Props): ReactNode {
  const [text, setText] = useTyped(
    value,
    onChange,
    (written) => JSON.stringify(written, null, 2) ?? "",
    (typed) => {
      const parsed = parse(typed, isRequired);
      return parsed.fault ? value : parsed.value;
    },
  );
  const { fault } = parse(text, isRequired);
  return (
    <Textarea
      {...shown}
      autosize
      maxRows={20}
      spellCheck={false}
      classNames={{ input: classes.code }}
      value={text}
      onChange={({ target }) => setText(target.value)}
      error={fault && typeof value === "number" ? "Write a number, as in 12 or 0.5." : (fault ?? error)}
    />
  );
}
