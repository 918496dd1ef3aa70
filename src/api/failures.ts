import { STATUS_CODES } from "node:http";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { TooManyAttempts } from "../access/attempts.ts";
import { KeyExpired } from "../access/keys.ts";
import type { FailureView } from "../contract/failure.ts";
import { formatBytes } from "../core/limits.ts";
import { InvalidInput, isError, type Problem, Refusal, Unreadable } from "../core/problem.ts";
import { SECOND } from "../core/time/units.ts";
import { Overloaded } from "../engine/commit/job-queue.ts";
import type { Log } from "../engine/environment.ts";
import { StoreUnavailable } from "../store/store.ts";
import { TasksBusy } from "../tasks/queue.ts";
import { TooCostly } from "../tasks/thread.ts";

const REFUSAL_STATUS = { forbidden: 403, not_found: 404, conflict: 409, stale: 412 };

/** A request that fails for a reason of HTTP's own. */
export class HttpFailure extends Error {
  readonly status: number;
  readonly code: string;
  /** Further members of the answer. */
  readonly more: Partial<FailureView>;

  constructor(status: number, code: string, message: string, more: Partial<FailureView> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.more = more;
  }
}

export function sendFailure(error: Error, request: FastifyRequest, reply: FastifyReply, log: Log): void {
  const failure = describe(error, request);
  if (failure.status === 500) log.error({ err: error, route: request.routeOptions.url }, "A request failed.");
  // Closing would break off a client that is still sending, before it reads why. Node discards the rest instead.
  if (failure.status === 413) reply.removeHeader("connection");
  if (failure.status === 503) reply.header("retry-after", "1");
  if (error instanceof TooManyAttempts) reply.header("retry-after", Math.ceil(error.waitMs / SECOND));
  if (failure.status === 401 && !reply.hasHeader("www-authenticate")) reply.header("www-authenticate", "Bearer");
  reply.code(failure.status).type("application/problem+json").send(JSON.stringify(failure));
}

function describe(error: Error, request: FastifyRequest): FailureView {
  if (error instanceof HttpFailure) return { ...failure(error.status, error.code, error.message), ...error.more };
  if (error instanceof KeyExpired) return failure(401, "key_expired", error.message);
  if (error instanceof TooManyAttempts) return failure(429, "too_many_attempts", error.message);
  if (error instanceof Refusal) return failure(REFUSAL_STATUS[error.kind], error.code, error.message);
  if (error instanceof InvalidInput)
    return { ...failure(422, "invalid_input", summarise(error.problems)), problems: error.problems };
  if (error instanceof StoreUnavailable) return failure(503, "store_unavailable", `${error.message} Try again later.`);
  if (error instanceof Unreadable)
    return failure(503, "unreadable", `${error.message} Try again, or upgrade this node.`);
  if (error instanceof Overloaded || error instanceof TasksBusy)
    return failure(503, "overloaded", `${error.message} Try again later.`);
  if (error instanceof TooCostly) return failure(422, "too_costly", error.message);
  const { statusCode = 500 } = error as FastifyError;
  if (statusCode === 413) {
    return failure(
      413,
      "too_large",
      `The request is larger than the limit of ${formatBytes(request.routeOptions.bodyLimit)}.`,
    );
  }
  if (statusCode < 500) return failure(statusCode, "bad_request", error.message);
  return failure(500, "internal_error", "The server met a fault of its own. Its log has the details.");
}

function summarise(problems: Problem[]): string {
  const [first, ...others] = problems.filter(isError);
  const place = first?.path ? `${first.path}: ` : "";
  return `${place}${first?.message}${others.length > 0 ? ` (${others.length} more under "problems".)` : ""}`;
}

function failure(status: number, code: string, detail: string): FailureView {
  return { type: "about:blank", title: STATUS_CODES[status] ?? "Error", status, code, detail };
}
