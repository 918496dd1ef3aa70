import type { FailureView } from "../contract/failure.ts";

/** The server answered, and the answer was no. */
export class ApiError extends Error {
  readonly failure: FailureView;
  /** The answer's Retry-After header. */
  readonly retryAfter: string | undefined;

  constructor(failure: FailureView, retryAfter?: string) {
    super(failure.detail);
    this.failure = failure;
    this.retryAfter = retryAfter;
  }
}

/** No whole answer came. Unless the connection was refused, the request may still have taken effect. */
export class ConnectionError extends Error {
  readonly url: string;
  /** "timeout", or what the runtime gives, such as "ECONNREFUSED". */
  readonly reason: string;

  constructor(url: string, error: Error) {
    const cause = error.cause as { code?: string; message?: string } | undefined;
    const reason = error.name === "TimeoutError" ? "timeout" : (cause?.code ?? cause?.message ?? error.message);
    super(`No answer came from ${url} (${reason}).`, { cause: error });
    this.url = url;
    this.reason = reason;
  }
}
