// The check tells a file's author which field to add. In a form the field is there, and only empty.

import type { Json } from "../../../src/core/json.ts";
import { isError, type Problem } from "../../../src/core/problem.ts";
import { isPending } from "./fields/pending.ts";

export function isUnfilled(problem: Problem, value: Json | undefined): boolean {
  if (!isError(problem) || isPending(problem)) return false;
  return value === "" || (value === undefined && /is missing\.|Add it|^Add "|needs "repeat"/.test(problem.message));
}
