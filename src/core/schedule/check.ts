import { errorAt, type Problem, warningAt } from "../problem.ts";
import { MONTHS } from "../time/calendar.ts";
import { DAY, type Instant } from "../time/units.ts";
import { listWords } from "../wording.ts";
import type { Cron } from "./cron.ts";
import { firstMatch } from "./match.ts";
import { firstOccurrence, type Timetable } from "./occurrences.ts";
import { clockChangesMet, daysLackedBy } from "./surprises.ts";

const YEAR_MS = 366 * DAY;
// Enough years for each month to lack, at least once, every day that it can lack.
const SAMPLE_YEARS = Array.from({ length: 12 }, (_, index) => 2001 + index);

/** `given` names the trigger's fields, so that each problem points at one that the author wrote. */
export function checkSchedule(timetable: Timetable, given: string[], now: Instant): Problem[] {
  const { cron } = timetable;
  const pathOf = (...names: string[]): string[] => [
    "trigger",
    ...names.filter((name) => given.includes(name)).slice(0, 1),
  ];
  if (firstOccurrence(timetable, now) === null) return [errorAt(pathOf("cron"), "never_occurs", whyNever(cron, now))];

  const problems: Problem[] = [];
  if (cron.days !== null && cron.weekdays !== null) {
    const message =
      "Both the day of month and the weekday are set, so a day matches if either does. To require both, " +
      'use "#" (as in "MON#1") or a branch step.';
    problems.push(warningAt(pathOf("cron"), "either_day_field", message));
  }
  if (cron.hours.length < 24) {
    const changes = clockChangesMet(timetable, { from: now, to: now + YEAR_MS });
    for (const code of ["dst_skipped", "dst_repeated"]) {
      const first = changes.find((change) => change.code === code);
      const fix = "To avoid that, choose another time of day or the zone UTC.";
      if (first) problems.push(warningAt(pathOf("cron", "at"), code, `${first.message} ${fix}`));
    }
  }
  const shortMonths = describeShortMonths(cron);
  if (shortMonths) problems.push(warningAt(pathOf("cron", "day", "nth"), "short_months", shortMonths));
  return problems;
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
