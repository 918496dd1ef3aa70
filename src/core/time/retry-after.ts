import { DAY, type Instant, SECOND } from "./units.ts";

// No run lives longer, and a hostile value must not overflow a date.
const LONGEST_RETRY_AFTER_MS = 366 * DAY;

/** The wait that a Retry-After header asks for, if any. */
export function readRetryAfter(header: string, now: Instant): number | undefined {
  // An HTTP date is in GMT even in the old form that does not say so.
  const ms = /^\d+(\.\d+)?$/.test(header)
    ? Math.ceil(Number(header) * SECOND)
    : Date.parse(header.endsWith("GMT") ? header : `${header} GMT`) - now;
  return ms > 0 ? Math.min(ms, LONGEST_RETRY_AFTER_MS) : undefined;
}
