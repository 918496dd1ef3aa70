import type { Problem } from "../core/problem.ts";

/** A problem, with the place in a file or the flag that it is about. */
export interface Finding extends Problem {
  file?: string;
  line?: number;
  column?: number;
  flag?: string;
  /** The text of that line. It is shown to people, and left out of JSON. */
  source?: string | undefined;
}

/** Files or flags were refused, for all of these reasons. */
export class Refused extends Error {
  readonly findings: Finding[];

  constructor(findings: Finding[]) {
    super(findings[0]?.message);
    this.findings = findings;
  }
}

/** A command cannot go on. The message is one line, with the fix. */
export class Failure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function forJson(findings: Finding[]): Omit<Finding, "source">[] {
  return findings.map(({ source: _source, ...problem }) => problem);
}
