import type { Instant } from "../time/units.ts";
import { DAY } from "../time/units.ts";
export type Cap = { limit: number; perMs: number };

/** As it is stored. */
export type TopicSettings = { title: string; cap: Cap | null };

/** Messages to one address, the oldest first, each with the time of its last attempt. */
export type SentMessages = [message: string, at: Instant][];

/** So much is remembered even without a cap, so that a new or changed one counts what was sent before it. */
const REMEMBERED: Cap = { limit: 100, perMs: 31 * DAY };

/** Whether an attempt at the message would be one too many. */
export function isOverCap(sent: SentMessages, message: string, cap: Cap | null, now: Instant): boolean {
  if (cap === null) return false;
  // A time far ahead was written while the clock was wrong, and must not shut the address out until then.
  const counted = sent.filter(([, at]) => Math.abs(now - at) < cap.perMs);
  return counted.length >= cap.limit && !counted.some(([each]) => each === message);
}

/** A retry takes the place of the message's earlier attempt. */
export function withAttempt(sent: SentMessages, message: string, cap: Cap | null, now: Instant): SentMessages {
  const since = now - Math.max(REMEMBERED.perMs, cap?.perMs ?? 0);
  const others = sent.filter(([each, at]) => each !== message && at > since);
  const all: SentMessages = [...others, [message, now]];
  return all.slice(-Math.max(REMEMBERED.limit, cap?.limit ?? 0));
}
