import { createInterface } from "node:readline/promises";
import { Failure } from "./failure.ts";

/** Throws unless a person at a terminal says yes. */
export async function confirm(facts: string, question: string): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new Failure("not_confirmed", `${facts} Nothing was changed: add --yes to go ahead.`);
  }
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await lines.question(`${facts} ${question} [y/N] `).catch(() => "");
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Failure("not_confirmed", "Nothing was changed.");
}
