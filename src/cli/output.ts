// Every line is written here, which is what keeps control characters in users' text from the terminal.

import { stringifyJson } from "../core/json-text.ts";
import { escapeControls } from "../document/controls.ts";

const STYLE_CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof STYLE_CODES;
export type Span = string | { text: string; style: Style };
export type Line = Span | Span[];

export interface ReportFlags {
  json?: boolean;
}

export function styled(style: Style, text: string): Span {
  return { text, style };
}

export function warningLines({ warning }: { warning: string | null }): Line[] {
  return warning ? [[styled("yellow", "warning: "), warning]] : [];
}

export function textOf(span: Span): string {
  return escapeControls((typeof span === "string" ? span : span.text).replaceAll("\n", "\\n").replaceAll("\t", " "));
}

export function toTerminal(lines: Line[], hasColour: boolean): string {
  const paint = (span: Span): string =>
    hasColour && typeof span !== "string" ? `\u001b[${STYLE_CODES[span.style]}m${textOf(span)}\u001b[0m` : textOf(span);
  return lines.map((line) => `${[line].flat().map(paint).join("").trimEnd()}\n`).join("");
}

export function print(lines: Line[], stream: NodeJS.WriteStream = process.stdout): void {
  const hasColour = stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  if (lines.length > 0) stream.write(toTerminal(lines, hasColour));
}

export function printJson(value: unknown): void {
  print(stringifyJson(value, 2).split("\n"));
}

/** Prints an answer as JSON, or else as the lines for people. */
export function report({ json }: ReportFlags, answer: unknown, forPeople: () => Line[]): void {
  if (json) printJson(answer);
  else print(forPeople());
}
