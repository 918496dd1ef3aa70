import { ApiError, ConnectionError } from "../../../src/client/errors.ts";

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.failure.status === status;
}

/** Also true when a proxy answers in the server's place. */
export function isConnectionLost(error: unknown): boolean {
  return error instanceof ConnectionError || [502, 503, 504].some((status) => hasStatus(error, status));
}

export function explainFailure(error: unknown): string {
  if (error instanceof ConnectionError) return "The server did not answer. Check your connection, then try again.";
  if (error instanceof ApiError && error.failure.problems?.length) {
    return error.failure.problems.map(({ message }) => message).join(" ");
  }
  return error instanceof Error ? error.message : String(error);
}
