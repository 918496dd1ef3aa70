import { ApiError, ConnectionError } from "../../../src/client/errors.ts";

/** A change was sent several times, and no answer says whether it was made. */
export class UnknownOutcome extends Error {
  constructor(cause: unknown) {
    super("The server did not answer, so this may or may not have gone through. It is safe to try again.", { cause });
  }
}

/** A corrected change was not made, because the one whose answer was lost had been. */
export class SentEarlier extends Error {
  constructor() {
    super(
      "Your earlier attempt went through after all, without what you have changed since. This one was not sent. Send it again if you want it as well.",
    );
  }
}

export function hasCode(error: unknown, code: string): error is ApiError {
  return error instanceof ApiError && error.failure.code === code;
}

/** False if the change is known not to have been made. */
export function mayHaveHappened(error: unknown): boolean {
  return error instanceof UnknownOutcome || hasCode(error, "answer_missing");
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.failure.status === status;
}

/** Also true when a proxy answers in the server's place. */
export function isConnectionLost(error: unknown): boolean {
  if (error instanceof UnknownOutcome) return isConnectionLost(error.cause);
  return error instanceof ConnectionError || [502, 503, 504].some((status) => hasStatus(error, status));
}

export function explainFailure(error: unknown): string {
  if (error instanceof ConnectionError) return "The server did not answer. Check your connection, then try again.";
  if (error instanceof ApiError && error.failure.problems?.length) {
    return error.failure.problems.map(({ message }) => message).join(" ");
  }
  return error instanceof Error ? error.message : String(error);
}
