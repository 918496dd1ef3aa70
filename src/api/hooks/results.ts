import type { PostPreviewView } from "../../contract/posts.ts";
import { LIMITS } from "../../core/limits.ts";
import { InvalidInput } from "../../core/problem.ts";
import { shorten } from "../../core/wording.ts";
import type { Receipt } from "../../engine/events/acceptance.ts";
import type { PostResult } from "../../store/posts.ts";
import { HttpFailure } from "../failures.ts";
import type { Reading } from "./reading.ts";

const REASON_CHARACTERS = 2000;

export function outcomeOf({ handshake, events }: Reading): PostPreviewView["outcome"] {
  if (handshake) return "answered";
  return events.length > 0 ? "taken" : "filtered";
}

export function resultOf(reading: Reading, receipts: Receipt[]): PostResult {
  const made = receipts.filter(({ isDuplicate }) => !isDuplicate);
  const isRepeat = made.length === 0 && receipts.length > 0;
  const events = isRepeat ? receipts : made;
  const [subject, ...others] = new Set(reading.events.map((event) => event.subject));
  const counted: PostResult = {
    outcome: isRepeat ? "repeated" : outcomeOf(reading),
    reason: null,
    eventCount: events.length,
    eventIds: events.slice(0, LIMITS.postEventsShown).map(({ id }) => id),
    repeatedIds: receipts.filter(({ isDuplicate }) => isDuplicate).map(({ id }) => id),
  };
  return others.length > 0 ? counted : { ...counted, subject };
}

/** Throws again what is the server's own fault, and no reason against the post. */
export function refusalOf(error: unknown): PostResult {
  if (!(error instanceof HttpFailure || error instanceof InvalidInput)) throw error;
  const code = error instanceof HttpFailure ? error.code : "invalid_input";
  const reason = { code, message: shorten(error.message, REASON_CHARACTERS) };
  return { outcome: "refused", reason, eventCount: 0, eventIds: [] };
}
