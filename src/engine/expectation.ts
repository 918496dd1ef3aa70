import { Refusal } from "../core/problem.ts";
import { quote } from "../core/wording.ts";

/** What a caller expects to find: one of some digests, or anything, or nothing. */
export type Expectation = string[] | "any" | "none";

const KINDS = {
  automation: { one: "an automation", edited: "draft" },
  calendar: { one: "a calendar", edited: "calendar" },
  secret: { one: "a secret", edited: "secret" },
  variable: { one: "a variable", edited: "variable" },
  connection: { one: "a connection", edited: "connection" },
  topic: { one: "a topic", edited: "topic" },
  source: { one: "a source", edited: "source" },
};

/** Keeps an edit from overwriting one that its author has not seen. */
export function assertExpected(
  kind: keyof typeof KINDS,
  found: { name: string; digest: string } | undefined,
  expected: Expectation | undefined,
): void {
  const { one, edited } = KINDS[kind];
  const code = `${edited}_changed`;
  if (expected === undefined) return;
  if (found === undefined) {
    if (expected !== "none") throw new Refusal("stale", code, `The ${kind} has been deleted since you read it.`);
  } else if (expected === "none") {
    throw new Refusal("stale", "already_exists", `There is already ${one} ${quote(found.name)}. Choose another name.`);
  } else if (expected !== "any" && !expected.includes(found.digest)) {
    throw new Refusal("stale", code, `The ${edited} has changed since you read it. Read it again, and redo your edit.`);
  }
}
