import { Textarea, type TextareaProps } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import classes from "./fields.module.css";
import { useTyped } from "./use-typed.ts";

function parse(text: string): { value?: Json; fault?: string } {
  try {
    return text.trim() === "" ? {} : { value: JSON.parse(text) };
  } catch (error) {
    return { fault: `This is not valid JSON yet, so the last valid value stays. ${(error as Error).message}` };
  }
}

interface Props extends Pick<TextareaProps, "aria-label" | "error" | "readOnly" | "minRows" | "placeholder"> {
  value: Json | undefined;
  onChange(value: Json | undefined): void;
}

export function JsonInput({ value, onChange, error, ...shown }: Props): ReactNode {
  const [text, setText] = useTyped(
    value,
    onChange,
    (written) => JSON.stringify(written, null, 2) ?? "",
    (typed) => {
      const parsed = parse(typed);
      return parsed.fault ? value : parsed.value;
    },
  );
  return (
    <Textarea
      {...shown}
      autosize
      maxRows={20}
      spellCheck={false}
      classNames={{ input: classes.code }}
      value={text}
      onChange={({ target }) => setText(target.value)}
      error={parse(text).fault ?? error}
    />
  );
}
