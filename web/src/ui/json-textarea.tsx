import { Textarea, type TextareaProps } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../src/core/json.ts";
import { refuseAt } from "../../../src/core/problem.ts";
import { readJson } from "../forms/fields/typed-values.ts";

export const CODE_INPUT = { input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: "0.8125rem" } };

export function JsonTextarea(props: TextareaProps): ReactNode {
  return <Textarea autosize minRows={4} maxRows={14} spellCheck={false} styles={CODE_INPUT} {...props} />;
}

/** Nothing reads as {}. A fault is refused at the form's field `name`. */
export function readJsonField(name: string, text: string): Json {
  try {
    return readJson(text.trim() || "{}");
  } catch (error) {
    return refuseAt([name], "invalid_field", (error as Error).message);
  }
}
