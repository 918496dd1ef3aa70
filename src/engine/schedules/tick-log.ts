// Makes the entries of the tick log.

import { occurrencesFrom } from "../../core/schedule/occurrences.ts";
import type { Schedule } from "../../core/schedule/schedule.ts";
import type { TickStretch } from "../../core/schedule/tick.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Actor } from "../../store/access.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { Transaction } from "../../store/store.ts";
import type { StoredTick, TickReads, TickSource } from "../../store/ticks.ts";

export function logEntry(
  known: Pick<StoredTick, "key" | "at" | "outcome" | "decidedAt"> & Partial<StoredTick>,
): StoredTick {
  const { key, at, outcome, runId = null, blockedBy = null, until = null, reason = null, by = null, decidedAt } = known;
  return { key, at, outcome, runId, blockedBy, until, reason, by, decidedAt };
}

export function missedTicks(key: string | null, { at, until }: TickStretch, decidedAt: Instant): StoredTick {
  return logEntry({ key, at, outcome: "missed", until, decidedAt });
}

export function pauseEntry(key: string | null, by: Actor | undefined, now: Instant): StoredTick {
  return logEntry({ key, at: now, outcome: "paused", by: by ?? null, decidedAt: now });
}

/** After the clock was set back, a stretch can begin with ticks that have had their turn. The log would refuse it whole. */
export async function undecidedPart(
  ticks: TickReads,
  source: TickSource,
  schedule: Schedule,
  { at, until }: TickStretch,
): Promise<TickStretch | null> {
  for (const first of occurrencesFrom(schedule, at)) {
    if (first > until) break;
    if (!(await ticks.has(source, first))) return { at: first, until };
  }
  return null;
}

/** `automation` is as it was while paused. */
export async function logResume({ ticks }: Transaction, automation: StoredAutomation, now: Instant): Promise<void> {
  const wasLogged = await ticks.endPause({ automationId: automation.id, key: null }, now);
  if (wasLogged || automation.schedule === null) return;
  // It was paused before it had a schedule, or before an upgrade. Its last change is the earliest that is known.
  const tick = logEntry({
    key: null,
    at: Math.min(automation.updatedAt, now),
    outcome: "paused",
    until: now,
    decidedAt: now,
  });
  await ticks.add([{ automation, tick }]);
}
