import { Textarea, type TextareaProps } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./fields.module.css";

interface Props extends Pick<TextareaProps, "aria-label" | "error" | "readOnly" | "minRows"> {
  value: string;
  onChange(text: string): void;
}

export function JsonInput({ onChange, ...shown }: Props): ReactNode {
  return (
    <Textarea
      {...shown}
      autosize
      maxRows={20}
      spellCheck={false}
      classNames={{ input: classes.code }}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
