// Why a schedule's options moved or removed a time.
import { LIMITS } from "../limits.ts";
import { startOfDay } from "../time/calendar.ts";
import { laterDayInWords } from "../time/date.ts";
import { wallTimeInWords } from "../time/format.ts";
import type { WallTime } from "../time/units.ts";
import { DAY, type Instant, type Period } from "../time/units.ts";
import type { Zone } from "../time/zone.ts";
import type { Span } from "./due.ts";
import { firstDayOn, firstDue, firstWithin, movedTo, spansPostponedTo } from "./due.ts";
import { firstMatch } from "./match.ts";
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
  const reasons: Reason[] = [];
  for (const reason of eachExceptionMet(timetable, period)) if (reasons.push(reason) === LIMITS.occurrences) break;
  return reasons;
}

export function* eachExceptionMet(timetable: Timetable, period: Period): Generator<Reason> {
  const { zone, daysOff, postpones } = timetable;
  const { from, to } = withinBounds(timetable, period);
  if (daysOff === undefined) return;
  const end = zone.wallTimeAt(to);
  let landing = Number.NEGATIVE_INFINITY;
  for (
    let wall = firstMatch(timetable, Math.min(zone.wallTimeAt(from - 1) + 1, zone.wallTimeAt(from)), end);
    wall !== undefined;
    wall = firstMatch(timetable, startOfDay(wall) + DAY, end)
  ) {
    const date = startOfDay(wall);
    if (!daysOff.has(date)) continue;
    const at = firstReading(zone, wall, from);
    if (at >= to) return;
    if (!postpones) {
      yield { code: "excepted", at, message: `${daysOff.why(date)}: skipped.` };
      continue;
    }
    if (landing < date) landing = firstDayOn(daysOff, date);
    const moved = wall + landing - date;
    const isTooLate = zone.instantOf(moved) > (timetable.endsAt ?? Number.POSITIVE_INFINITY);
    const joins = firstMatch(timetable, moved, moved + 1) === undefined ? "" : ", where it is one with that day's own";
    const sequel = isTooLate ? ", which is after the schedule's end" : joins;
    const message = `${daysOff.why(date)}: postponed to ${laterDayInWords(landing, date)}${sequel}.`;
    yield { code: "postponed", at, message };
  }
}

/** When the clock shows a time from an instant on, or jumps over it. */
function firstReading(zone: Zone, wall: WallTime, from: Instant): Instant {
  const first = zone.instantOf(wall);
  if (zone.wallTimeAt(first) !== wall) return zone.stretchAt(first).from;
  return first < from ? wall - zone.stretchAt(from).offsetMs : first;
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
  const { zone, daysOff, postpones, shiftsSkipped } = timetable;
  if (!postpones && !shiftsSkipped) return undefined;
  const shown = zone.wallTimeAt(at);
  const isShifted = shiftsSkipped && firstDue(timetable, shown, shown + 1) === undefined;
  const skipped = isShifted ? skippedTimeAt(timetable, at) : undefined;
  const source = postpones ? postponedFrom(timetable, skipped ?? shown) : undefined;
  const reasons = [
    source !== undefined && `${daysOff?.why(source)}: postponed to ${laterDayInWords(skipped ?? shown, source)}.`,
    skipped !== undefined && `The clocks skip ${wallTimeInWords(skipped)}: shifted to the end of the gap.`,
  ];
  return reasons.filter(Boolean).join(" ") || undefined;
}

/** The excepted date that a due time comes from, unless it is one of its own day's. */
function postponedFrom(timetable: Timetable, wall: WallTime): WallTime | undefined {
  if (firstMatch(timetable, wall, wall + 1) !== undefined) return undefined;
  const date = startOfDay(wall);
  const holdsIt = (span: Span): boolean =>
    firstWithin(timetable, [movedTo(timetable, span, date)], wall, wall + 1) !== undefined;
  // The backlog has settled that day once the first of its times has run.
  const source = spansPostponedTo({ ...timetable, backlog: undefined }, date).find(holdsIt);
  return source && startOfDay(source.from);
}
