import { formatCount, LIMITS } from "./limits.ts";

export type Path = readonly PropertyKey[];

/** Something wrong or doubtful in a file or request. `path` reads like `steps[0].for`. */
export interface Problem {
  severity: "error" | "warning";
  code: string;
  path: string;
  message: string;
}

/** One value is wrong. In a file this becomes a problem, and in a run it fails the step. */
export class InvalidValue extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Input was refused whole, for all of these reasons. */
export class InvalidInput extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.find(isError)?.message);
    this.problems = capProblems(problems);
  }
}

/** A well-formed request that the current state does not allow. */
export class Refusal extends Error {
  readonly kind: "forbidden" | "not_found" | "conflict" | "stale";
  readonly code: string;

  constructor(kind: Refusal["kind"], code: string, message: string) {
    super(message);
    this.kind = kind;
    this.code = code;
  }
}

/** A stored definition that this release cannot compile, most likely because a newer one wrote it. */
export class Unreadable extends Error {}

export function errorAt(path: Path, code: string, message: string): Problem {
  return { severity: "error", code, path: formatPath(path), message };
}

export function warningAt(path: Path, code: string, message: string): Problem {
  return { severity: "warning", code, path: formatPath(path), message };
}

export function refuseAt(path: Path, code: string, message: string): never {
  throw new InvalidInput([errorAt(path, code, message)]);
}

export function isError(problem: Problem): boolean {
  return problem.severity === "error";
}

export function formatPath(path: Path): string {
  return path.reduce(extendPath, "");
}

export function extendPath(path: string, segment: PropertyKey): string {
  if (typeof segment === "number") return `${path}[${segment}]`;
  const name = String(segment);
  if (!/^[\w-]+$/.test(name)) return `${path}[${JSON.stringify(name)}]`;
  return path === "" ? name : `${path}.${name}`;
}

const PATH_SEGMENT = /([\w-]+)|\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]/g;

/** Reads what `formatPath` wrote. */
export function parsePath(path: string): (string | number)[] {
  return [...path.matchAll(PATH_SEGMENT)].map(
    ([, name, index, quoted = ""]) => name ?? (index === undefined ? JSON.parse(quoted) : Number(index)),
  );
}

/** Whether a written path is `outer`, or leads into it. */
export function isWithin(path: string, outer: string): boolean {
  return outer === "" || (path.startsWith(outer) && /^$|^[.[]/.test(path.slice(outer.length)));
}

/** The same problem, seen from a document that holds the original one at `prefix`. */
export function nestProblem(prefix: Path, problem: Problem): Problem {
  const separator = prefix.length === 0 || problem.path === "" || problem.path.startsWith("[") ? "" : ".";
  return { ...problem, path: formatPath(prefix) + separator + problem.path };
}

export function capProblems(problems: Problem[]): Problem[] {
  if (problems.length <= LIMITS.problems) return problems;
  const errors = problems.filter(isError);
  const kept = [...errors, ...problems.filter((problem) => !isError(problem))].slice(0, LIMITS.problems - 1);
  const summary = errors.length > 0 ? errorAt : warningAt;
  return [...kept, summary([], "too_many_problems", `There are more problems than these ${formatCount(kept.length)}.`)];
}
