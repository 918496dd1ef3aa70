// Why a schedule's options moved or removed a time.
import { LIMITS } from "../limits.ts";
import { startOfDay } from "../time/calendar.ts";
import { laterDayInWords } from "../time/date.ts";
import { wallTimeInWords } from "../time/format.ts";
import { DAY, type Instant, type Period } from "../time/units.ts";
import { firstDayOn, firstDue, spansPostponedTo } from "./due.ts";
import { firstMatch, matchesDate } from "./match.ts";
import { skippedTimeAt, type Timetable } from "./occurrences.ts";

export interface Reason {
  code: "excepted" | "postponed" | "not_started" | "ended";
  at: Instant;
  message: string;
}

/** The part of a period in which there can be occurrences. */
export function withinBounds({ startsAt, endsAt }: Timetable, { from, to }: Period): Period {
  return { from: Math.max(from, startsAt ?? from), to: Math.min(to, (endsAt ?? to) + 1) };
}

/** One for each excepted day in the period that had an occurrence. */
export function exceptionsMet(timetable: Timetable, period: Period): Reason[] {
  const { cron, zone, daysOff, postpones } = timetable;
  const { from, to } = withinBounds(timetable, period);
  if (daysOff === undefined) return [];
  const reasons: Reason[] = [];
  const end = zone.wallTimeAt(to);
  let landing = Number.NEGATIVE_INFINITY;
  for (
    let wall = firstMatch(cron, zone.wallTimeAt(from), end);
    wall !== undefined && reasons.length < LIMITS.occurrences;
    wall = firstMatch(cron, startOfDay(wall) + DAY, end)
  ) {
    const date = startOfDay(wall);
    if (!daysOff.has(date)) continue;
    const at = zone.instantOf(wall);
    if (!postpones) {
      reasons.push({ code: "excepted", at, message: `${daysOff.why(date)}: skipped.` });
      continue;
    }
    if (landing < date) landing = firstDayOn(daysOff, date);
    const isTooLate = zone.instantOf(wall + landing - date) > (timetable.endsAt ?? Number.POSITIVE_INFINITY);
    const joins = matchesDate(cron, landing) ? ", where it is one with that day's own" : "";
    const sequel = isTooLate ? ", which is after the schedule's end" : joins;
    const message = `${daysOff.why(date)}: postponed to ${laterDayInWords(landing, date)}${sequel}.`;
    reasons.push({ code: "postponed", at, message });
  }
  return reasons;
}

/** One for each bound that cuts the period short. */
export function boundsMet({ zone, startsAt, endsAt }: Timetable, { from, to }: Period): Reason[] {
  const reasons: Reason[] = [];
  if (startsAt !== undefined && startsAt > from) {
    const message = `The schedule starts at ${wallTimeInWords(zone.wallTimeAt(startsAt))}: there is no tick before.`;
    reasons.push({ code: "not_started", at: startsAt < to ? startsAt : from, message });
  }
  if (endsAt !== undefined && endsAt < to) {
    const message = `The schedule ends at ${wallTimeInWords(zone.wallTimeAt(endsAt))}: there is no tick after.`;
    reasons.push({ code: "ended", at: Math.max(endsAt, from), message });
  }
  return reasons;
}

/** Undefined for an occurrence that is where the pattern puts it. */
export function whyMoved(timetable: Timetable, at: Instant): string | undefined {
  const { cron, zone, daysOff, postpones, shiftsSkipped } = timetable;
  if (!postpones && !shiftsSkipped) return undefined;
  const shown = zone.wallTimeAt(at);
  const skipped = firstDue(timetable, shown, shown + 1) === undefined ? skippedTimeAt(timetable, at) : undefined;
  const date = startOfDay(skipped ?? shown);
  const [source] = postpones && !matchesDate(cron, date) ? spansPostponedTo(timetable, date) : [];
  const reasons = [
    source && `${daysOff?.why(startOfDay(source.from))}: postponed to ${laterDayInWords(date, source.from)}.`,
    skipped !== undefined && `The clocks skip ${wallTimeInWords(skipped)}: shifted to the end of the gap.`,
  ];
  return reasons.filter(Boolean).join(" ") || undefined;
}
