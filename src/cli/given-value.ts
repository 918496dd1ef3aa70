import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { Failure } from "./failure.ts";
import type { ServerFlags } from "./find-server.ts";
import { readPlainText, STANDARD_INPUT } from "./source-file.ts";

export interface ValueFlags extends ServerFlags {
  file?: string;
}

/** The argument, or else a file or standard input, which keep a value out of the shell's history. */
export async function readGivenValue(
  argument: string | undefined,
  { file }: ValueFlags,
  { isHidden }: { isHidden: boolean },
): Promise<string> {
  if (argument !== undefined && file !== undefined)
    throw new Failure("two_values", "Give a value or --file, not both.");
  if (argument !== undefined && argument !== STANDARD_INPUT) return argument;
  if (file === undefined && process.stdin.isTTY) return prompt(isHidden);
  const value = withoutLineEnd(await readPlainText(file ?? STANDARD_INPUT));
  if (file !== undefined && file !== STANDARD_INPUT && /^.*[ \t\u00a0]$/.test(value)) {
    const fix = "Remove it, or pipe the file in if the blank is part of the value.";
    throw new Failure("trailing_blank", `The value in ${file} ends in a blank. ${fix}`);
  }
  return value;
}

/** echo and editors add line breaks that are no part of a value. A text of several lines loses only its last. */
function withoutLineEnd(text: string): string {
  return /^(.+)[\r\n]\s*$/.exec(text)?.[1] ?? text.replace(/\r?\n$/, "");
}

async function prompt(isHidden: boolean): Promise<string> {
  const question = isHidden ? "Value (not shown): " : "Value: ";
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: isHidden ? nowhere : process.stderr, terminal: true });
  if (isHidden) process.stderr.write(question);
  try {
    return await lines.question(question);
  } catch {
    throw new Failure("no_value", "No value was given, and nothing was changed.");
  } finally {
    lines.close();
    if (isHidden) process.stderr.write("\n");
  }
}
