import type { Problem } from "./shapes.ts";

/** A call was refused, or no answer came. */
export class BelfryError extends Error {
  override readonly name = "BelfryError";
  /** The API's code, such as "invalid_input" or "paused", or "no_answer". */
  readonly code: string;
  /** The HTTP status, if a server answered. */
  readonly status: number | undefined;
  /** With "invalid_input": everything that is wrong. */
  readonly problems: Problem[];

  constructor(code: string, message: string, more: { status?: number; problems?: Problem[]; cause?: unknown } = {}) {
    super(message, more.cause === undefined ? undefined : { cause: more.cause });
    this.code = code;
    this.status = more.status;
    this.problems = more.problems ?? [];
  }
}
