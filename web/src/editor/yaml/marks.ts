import type { Diagnostic } from "@codemirror/lint";
import type { ChangeSpec, Text } from "@codemirror/state";
import type { Problem } from "../../../../src/core/problem.ts";
import type { Position } from "../../../../src/document/read.ts";

export function offsetOf(text: Text, { line, column }: Position): number {
  const { from, to } = text.line(Math.min(line, text.lines));
  return Math.min(from + column - 1, to);
}

/** Underlines from the problem's position to the end of its line. */
export function markOf(text: Text, problem: Problem & Position): Diagnostic {
  const from = offsetOf(text, problem);
  return { from, to: text.lineAt(from).to, severity: problem.severity, message: problem.message };
}

/** Replaces only the part that differs, which leaves the cursor and the scroll position alone. */
export function changeBetween(old: string, fresh: string): ChangeSpec & { from: number; insert: string } {
  const shorter = Math.min(old.length, fresh.length);
  let start = 0;
  while (start < shorter && old[start] === fresh[start]) start++;
  let tail = 0;
  while (tail < shorter - start && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  return { from: start, to: old.length - tail, insert: fresh.slice(start, fresh.length - tail) };
}
