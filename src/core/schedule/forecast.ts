import { formatCount, LIMITS } from "../limits.ts";
import { refuseAt } from "../problem.ts";
import type { Instant, Period } from "../time/units.ts";
import { startOf } from "./jitter.ts";
import { firstOccurrence, occurrencesFrom } from "./occurrences.ts";
import type { Schedule } from "./schedule.ts";
import { outcomeOf, sortDueTicks, type TickOutcome, type TickStretch, ticksBefore } from "./tick.ts";

export interface Suppositions extends Period {
  outages: Period[];
  pauses: Period[];
  runTimeMs: number;
  /** A run with an action to perform at its last instant is still active at that instant. */
  endsWithAction: boolean;
  timeLimitMs: number;
}

export interface ForecastTick {
  at: Instant;
  outcome: TickOutcome;
}

/** Plays the scheduler's part over a period, for a schedule published at its start. */
export function forecastTicks(schedule: Schedule, supposed: Suppositions): ForecastTick[] {
  const ticks: ForecastTick[] = [];
  const record = (at: Instant, outcome: TickOutcome): void => {
    if (at < supposed.to && ticks.push({ at, outcome }) > LIMITS.occurrences) {
      refuseAt(
        ["to"],
        "too_many_ticks",
        `The period has more than ${formatCount(LIMITS.occurrences)} ticks. Shorten it.`,
      );
    }
  };
  const recordMissed = (stretch: TickStretch | null): void => {
    if (stretch === null) return;
    for (const at of occurrencesFrom(schedule, stretch.at)) {
      if (at > stretch.until || at >= supposed.to) return;
      record(at, "missed");
    }
  };

  let busyUntil = Number.NEGATIVE_INFINITY;
  let next = firstOccurrence(schedule, supposed.from);
  while (next !== null && next < supposed.to) {
    const first = next;
    const now = firstInstantOutside(supposed.outages, startOf(schedule, first));
    const pauseStarts = supposed.pauses.filter(({ from, to }) => from <= now && to > first).map(({ from }) => from);
    if (pauseStarts.length > 0) {
      const pausedAt = Math.max(first, Math.min(...pauseStarts));
      recordMissed(ticksBefore(schedule, first, pausedAt));
      next = firstOccurrence(schedule, firstInstantOutside(supposed.pauses, pausedAt));
      continue;
    }
    const due = sortDueTicks(schedule, first, now, now);
    recordMissed(due.missed);
    if (due.candidate) {
      const outcome = outcomeOf(schedule, due.candidate.isCatchUp, busyUntil > now);
      record(due.candidate.at, outcome);
      if (outcome !== "overlap") {
        const endsAt = firstInstantOutside(supposed.outages, now + supposed.runTimeMs);
        busyUntil = Math.min(endsAt + Number(supposed.endsWithAction), now + supposed.timeLimitMs);
      }
    }
    next = due.next;
  }
  return ticks;
}

function firstInstantOutside(periods: Period[], instant: Instant): Instant {
  const holding = periods.find(({ from, to }) => from <= instant && instant < to);
  return holding ? firstInstantOutside(periods, holding.to) : instant;
}
