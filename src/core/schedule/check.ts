import type { JsonObject } from "../json.ts";
import { errorAt, type Problem, warningAt } from "../problem.ts";
import { MONTHS } from "../time/calendar.ts";
import { DAY, type Instant } from "../time/units.ts";
import { listWords } from "../wording.ts";
import { misleadingSteps } from "./cron.ts";
import type { Recurrence } from "./match.ts";
import { firstMatch, HORIZON_MS } from "./match.ts";
import { firstOccurrence, type Timetable } from "./occurrences.ts";
import { daysLackedBy, openClockChanges } from "./surprises.ts";

const YEAR_MS = 366 * DAY;
const CLOCK_CHANGE_OPTIONS = { dst_skipped: "dst: { skipped: shift }", dst_repeated: "dst: { repeated: once }" };
// Enough years for each month to lack, at least once, every day that it can lack.
const SAMPLE_YEARS = Array.from({ length: 12 }, (_, index) => 2001 + index);

/** `given` is the trigger as it was written, so that each problem points at a field that is there. */
export function checkSchedule(timetable: Timetable, given: JsonObject, now: Instant): Problem[] {
  const { cron } = timetable;
  const pathOf = (...names: string[]): string[] => firstPath(given, names);
  if (firstOccurrence(timetable, now) === null)
    return [whyNoneAhead(timetable, pathOf("cron", "day", "business_day"), now)];

  const steps = given.cron === undefined ? [] : misleadingSteps(given.cron);
  const problems = steps.map((message) => warningAt(pathOf("cron"), "misleading_step", message));
  if (cron.days !== null && cron.weekdays !== null) {
    const message =
      "Both the day of month and the weekday are set, so a day matches if either does. To require both, " +
      'use "#" (as in "MON#1") or a branch step.';
    problems.push(warningAt(pathOf("cron"), "either_day_field", message));
  }
  problems.push(...clockChangeWarnings(timetable, given, now));
  const shortMonths = describeShortMonths(timetable);
  if (shortMonths) problems.push(warningAt(pathOf("cron", "day", "business_day", "nth"), "short_months", shortMonths));
  return problems;
}

/** Of the first change of each kind in the year that begins at `from`. */
export function clockChangeWarnings(timetable: Timetable, given: JsonObject, from: Instant): Problem[] {
  const changes = openClockChanges(timetable, from);
  return Object.entries(CLOCK_CHANGE_OPTIONS).flatMap(([code, option]) => {
    const first = changes.find((change) => change.code === code);
    const fix = `To avoid that, add ${option}, or choose another time of day or the zone UTC.`;
    return first ? [warningAt(firstPath(given, ["cron", "at"]), code, `${first.message} ${fix}`)] : [];
  });
}

export function isOfClockChange({ code }: Problem): boolean {
  return code in CLOCK_CHANGE_OPTIONS;
}

function firstPath(given: JsonObject, names: string[]): string[] {
  return ["trigger", ...names.filter((name) => name in given).slice(0, 1)];
}

/** One that has run its course is only warned of, so that a deploy which still holds it goes through. */
function whyNoneAhead(timetable: Timetable, patternPath: string[], now: Instant): Problem {
  const { startsAt, endsAt, daysOff, cycle, ...pattern } = timetable;
  const never = (field: string, why: string): Problem =>
    errorAt(["trigger", field], "never_occurs", `This schedule never occurs: ${why}`);
  if (!pattern.interval && firstOccurrence(pattern, now) === null)
    return errorAt(patternPath, "never_occurs", whyNever(pattern, now));
  if (endsAt !== undefined) {
    // The recent past is tried first, since years of holidays are slow to work out.
    const starts = [YEAR_MS, HORIZON_MS].map((ms) => Math.min(endsAt, now) - ms);
    if (starts.some((from) => firstOccurrence(timetable, from) !== null)) {
      return warningAt(["trigger", "ends_at"], "schedule_ended", 'This schedule has ended. To go on, move "ends_at".');
    }
  }
  if (daysOff !== undefined && firstOccurrence({ ...timetable, daysOff: undefined }, startsAt ?? now) !== null) {
    return never("except", "its exceptions remove every occurrence. Except fewer days.");
  }
  return never(endsAt === undefined ? "starts_at" : "ends_at", "none of its times lies within its bounds. Widen them.");
}

function whyNever(recurrence: Recurrence, now: Instant): string {
  if (recurrence.businessDay)
    return "This schedule never occurs: no month has so many business days. Use -1 for the last.";
  return firstMatch(recurrence, now, now + 45 * YEAR_MS) === undefined
    ? 'This schedule never occurs: none of its months has that day. Change the day of month, or use "last" ("L" in cron).'
    : "This schedule never occurs: the zone's clocks always skip that time on that day. Change the hour.";
}

function describeShortMonths(timetable: Timetable): string | undefined {
  const { cron, businessDay } = timetable;
  // Years of holidays are slow to work out, and the weekdays alone show a day that is often lacking.
  const plain = { ...timetable, daysOff: businessDay && timetable.daysOff?.onlyWeekdays() };
  const lackedIn = (month: number): string[] => SAMPLE_YEARS.flatMap((year) => daysLackedBy(plain, year, month));
  const months = cron.months.filter((month) => lackedIn(month).length > 0);
  if (months.length === 0) return undefined;
  const days = listWords([...new Set(months.flatMap(lackedIn))], "or");
  const which =
    months.length === 12
      ? "Most months have"
      : `${listWords(months.map((month) => MONTHS[month - 1] as string))} can have`;
  const last = businessDay ? "-1" : '"last" ("L" in cron)';
  return `${which} no ${days}, and then there is no tick for it. For the end of the month, use ${last}.`;
}
