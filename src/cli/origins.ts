import { isWithin, type Problem } from "../core/problem.ts";
import type { Finding } from "./failure.ts";
import type { SourceFile } from "./source-file.ts";

/** For each field of a request, the flag or the file that its value came from. */
export type Origins = Record<string, string | SourceFile | undefined>;

/** Words a problem of a request in terms of what the user typed, if it came from there. */
export function traceProblem(problem: Problem, origins: Origins): Finding | undefined {
  for (const [field, origin] of Object.entries(origins)) {
    const { path } = problem;
    if (origin === undefined || !isWithin(path, field)) continue;
    if (typeof origin === "string") return { ...problem, flag: origin };
    return origin.place({ ...problem, path: path.slice(field.length).replace(/^\./, "") });
  }
  return undefined;
}
