import { errorAt, type Problem, warningAt } from "../problem.ts";
import { MONTHS } from "../time/calendar.ts";
import { DAY, type Instant } from "../time/units.ts";
import { listWords } from "../wording.ts";
import type { Cron } from "./cron.ts";
import { firstMatch } from "./match.ts";
import { firstOccurrence, HORIZON_MS, type Timetable } from "./occurrences.ts";
import { daysLackedBy, openClockChanges } from "./surprises.ts";

const YEAR_MS = 366 * DAY;
const CLOCK_CHANGE_OPTIONS = { dst_skipped: "dst: { skipped: shift }", dst_repeated: "dst: { repeated: once }" };
// Enough years for each month to lack, at least once, every day that it can lack.
const SAMPLE_YEARS = Array.from({ length: 12 }, (_, index) => 2001 + index);

/** `given` names the trigger's fields, so that each problem points at one that the author wrote. */
export function checkSchedule(timetable: Timetable, given: string[], now: Instant): Problem[] {
  const { cron } = timetable;
  const pathOf = (...names: string[]): string[] => [
    "trigger",
    ...names.filter((name) => given.includes(name)).slice(0, 1),
  ];
  if (firstOccurrence(timetable, now) === null) return [whyNoneAhead(timetable, pathOf("cron"), now)];

  const problems: Problem[] = [];
  if (cron.days !== null && cron.weekdays !== null) {
    const message =
      "Both the day of month and the weekday are set, so a day matches if either does. To require both, " +
      'use "#" (as in "MON#1") or a branch step.';
    problems.push(warningAt(pathOf("cron"), "either_day_field", message));
  }
  const changes = openClockChanges(timetable, now);
  for (const [code, option] of Object.entries(CLOCK_CHANGE_OPTIONS)) {
    const first = changes.find((change) => change.code === code);
    const fix = `To avoid that, add ${option}, or choose another time of day or the zone UTC.`;
    if (first) problems.push(warningAt(pathOf("cron", "at"), code, `${first.message} ${fix}`));
  }
  const shortMonths = describeShortMonths(cron);
  if (shortMonths) problems.push(warningAt(pathOf("cron", "day", "nth"), "short_months", shortMonths));
  return problems;
}

/** One that has run its course is only warned of, so that a deploy which still holds it goes through. */
function whyNoneAhead(timetable: Timetable, patternPath: string[], now: Instant): Problem {
  const { cron, zone, startsAt, endsAt, daysOff, ...options } = timetable;
  const never = (field: string, why: string): Problem =>
    errorAt(["trigger", field], "never_occurs", `This schedule never occurs: ${why}`);
  const plain = { cron, zone, ...options };
  if (firstOccurrence(plain, now) === null) return errorAt(patternPath, "never_occurs", whyNever(cron, now));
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

function whyNever(cron: Cron, now: Instant): string {
  return firstMatch(cron, now, now + 45 * YEAR_MS) === undefined
    ? 'This schedule never occurs: none of its months has that day. Change the day of month, or use "L" for the last.'
    : "This schedule never occurs: the zone's clocks always skip that time on that day. Change the hour.";
}

function describeShortMonths(cron: Cron): string | undefined {
  const lackedIn = (month: number): string[] => SAMPLE_YEARS.flatMap((year) => daysLackedBy(cron, year, month));
  const months = cron.months.filter((month) => lackedIn(month).length > 0);
  if (months.length === 0) return undefined;
  const days = listWords([...new Set(months.flatMap(lackedIn))], "or");
  const which =
    months.length === 12
      ? "Most months have"
      : `${listWords(months.map((month) => MONTHS[month - 1] as string))} can have`;
  return `${which} no ${days}, and then there is no tick for it. For the end of every month, use "last" ("L" in cron).`;
}
