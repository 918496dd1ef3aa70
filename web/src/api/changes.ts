// Every change goes under an idempotency key, so that repeating it is also the way to learn what became of it.
import { type Call, type Interceptor, newIdempotencyKey } from "../../../src/client/transport.ts";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { hasCode, hasStatus, isConnectionLost, SentEarlier, UnknownOutcome } from "./failures.ts";

const PAUSES_MS = [200, 800, 2000];
/** These only read, though they are posts. */
const READING =
  /^\/v1\/(check|next|preview|forecast|calendars\/read|links\/inspect|sources\/[^/]+\/posts\/[^/]+\/preview)$/;

interface RunContext {
  pause(ms: number): Promise<unknown>;
  /** Told when what the page shows may be out of date, since an answer was lost. */
  onDoubt(): void;
}

export function sendChangesOnce({ pause, onDoubt }: RunContext): Interceptor {
  /** The last change, if no answer came. Sending it again by hand uses the same key. */
  let unanswered: { subject: string; key: string } | undefined;

  async function insist<Answer>(attempt: () => Promise<Answer>, isInDoubt: boolean): Promise<Answer> {
    try {
      for (const pauseMs of PAUSES_MS) {
        try {
          return await attempt();
        } catch (error) {
          if (!isConnectionLost(error) && !hasCode(error, "answer_missing")) throw error;
          isInDoubt = true;
          await pause(pauseMs);
        }
      }
      return await attempt();
    } catch (error) {
      // A caller who is no longer admitted is not told of the earlier attempt, which may be what ended their access.
      const isShutOut = hasStatus(error, 403) || hasCode(error, "unauthorized");
      throw isConnectionLost(error) || (isInDoubt && isShutOut) ? new UnknownOutcome(error) : error;
    } finally {
      if (isInDoubt) onDoubt();
    }
  }

  return async ({ method, path, call }, attempt) => {
    if (method === "GET" || READING.test(path) || isDryRun(call)) return attempt(call);
    const subject = subjectOf(method, path, call);
    const earlierKey = unanswered?.subject === subject ? unanswered.key : undefined;
    const key = call.headers?.["idempotency-key"] ?? earlierKey ?? newIdempotencyKey();
    const keyed = { ...call, headers: { ...call.headers, "idempotency-key": key } };
    unanswered = undefined;
    try {
      return await insist(() => attempt(keyed), key === earlierKey);
    } catch (error) {
      if (hasCode(error, "idempotency_key_reused")) throw new SentEarlier();
      // That a correction is refused says nothing of the earlier attempt.
      const isStillOpen = key === earlierKey && !hasCode(error, "answer_missing");
      if (error instanceof UnknownOutcome || isStillOpen) unanswered = { subject, key };
      throw error;
    }
  };
}

/** A corrected post keeps its key, so that it cannot make a second thing unnoticed. Other methods name their thing. */
function subjectOf(method: string, path: string, call: Call): string {
  return stringifyJson([method, path, method === "POST" ? null : call]);
}

function isDryRun({ body }: Call): boolean {
  return (body as { dry_run?: boolean } | undefined)?.dry_run === true;
}
