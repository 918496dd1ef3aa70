// The fields that say when a schedule repeats, and which of them go together.

import type { z } from "zod";
import { formatCount } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { readTimeOfDay, weekday, weekdays } from "../schema/clock-fields.ts";
import type { Report } from "../schema/fields.ts";
import { choice, field, integer } from "../schema/fields.ts";
import { invalidField, readInteger } from "../schema/readers.ts";
import { indexOfName, MONTHS } from "../time/calendar.ts";
import { parseDuration } from "../time/duration.ts";
import { DAY, SECOND } from "../time/units.ts";
import { listWords, ORDINALS, quote } from "../wording.ts";
import type { Nth } from "./cron.ts";
import { parseCron } from "./cron.ts";
import type { CycleUnit } from "./cycle.ts";

export const REPEATS = ["minute", "hour", "day", "weekday", "week", "month", "year", "interval", "custom"] as const;
export type Repeat = (typeof REPEATS)[number];

/** Ten years of each. */
const MOST_PERIODS: Record<CycleUnit, number> = { day: 3650, week: 520, month: 120, year: 10 };

function numberOrLast(max: number, words: string[] = []): z.ZodType<Nth> {
  return field({ anyOf: [{ type: "integer", minimum: 1, maximum: max }, { enum: [...words, "last"] }] }, (value) => {
    const word = typeof value === "string" ? value.trim().toLowerCase() : "";
    return word === "last" ? word : words.indexOf(word) + 1 || readInteger(value, 1, max, ' or "last"');
  });
}

export const cronExpression = field({ type: "string", examples: ["*/15 9-17 * * 1-5"] }, (value): string => {
  parseCron(value);
  return value as string;
});

type Every = { count?: number; ms?: number };

const every = field({ type: ["integer", "string"], examples: [2, "90s"] }, (value): Every => {
  if (typeof value === "number" || /^\s*-?\d+\s*$/.test(String(value)))
    return { count: readInteger(value, 1, MOST_PERIODS.day, ', or a duration such as "90s"') };
  const ms = parseDuration(value);
  if (ms >= SECOND && ms <= MOST_PERIODS.day * DAY) return { ms };
  throw new InvalidValue("invalid_duration", `${quote(value)} is out of range. Use from 1s to ${MOST_PERIODS.day}d.`);
});

const month = field({ type: ["integer", "string"], examples: ["feb", 2] }, (value): number => {
  const named = typeof value === "string" ? indexOfName(MONTHS, value.trim()) + 1 : 0;
  return named || readInteger(value, 1, 12, ' or a name such as "feb"');
});

const businessDay = field(
  { anyOf: [{ type: "integer", minimum: -31, maximum: 31 }, { enum: ["last"] }] },
  (value): number => {
    const text = typeof value === "string" || typeof value === "number" ? String(value).trim().toLowerCase() : "";
    const nth = text === "last" ? -1 : /^-?\d+$/.test(text) ? Number(text) : 0;
    if (nth !== 0 && Math.abs(nth) <= 31) return nth;
    throw invalidField(`${quote(value)} is not a business day. Count from 1 for the first, or from -1 for the last.`);
  },
);

export const patternFields = {
  repeat: choice(REPEATS).optional().describe("A preset. It may be left out when `cron` is there."),
  every: every
    .optional()
    .describe("Every so many days, weeks, months or years, counted from `starts_at`. For an interval: its duration."),
  minute: integer(0, 59).optional().describe("For `repeat: hour`: the minute past each hour. Default 0."),
  at: field({ type: "string", examples: ["09:00"] }, readTimeOfDay)
    .optional()
    .describe("The local time of day, on the 24-hour clock."),
  weekdays: weekdays.optional(),
  month: month.optional().describe("For `repeat: year`: the month, as a name or a number."),
  day: numberOrLast(31).optional().describe("For a month or a year: the day of the month."),
  business_day: businessDay
    .optional()
    .describe("In place of `day`: counts the days that `except` leaves. -1 is the last."),
  weekday: weekday.optional().describe("In place of `day`, with `nth`: the weekday."),
  nth: numberOrLast(5, ORDINALS).optional().describe("Which such weekday of the month."),
  cron: cronExpression.optional().describe("Minute, hour, day of month, month and weekday."),
};
type PatternField = Exclude<keyof typeof patternFields, "repeat">;

export const PATTERN_FIELDS = Object.keys(patternFields);

/** The ways of naming a day of the month. A schedule has one. */
export const DAY_WAYS: PatternField[][] = [["day"], ["business_day"], ["weekday", "nth"]];

const EXAMPLES: Record<PatternField, string> = {
  every: "90s",
  minute: "15",
  at: '"09:00"',
  weekdays: "[mon, thu]",
  month: "feb",
  day: "1",
  business_day: "3",
  weekday: "mon",
  nth: "2",
  cron: '"0 9 * * 1-5"',
};

type Given = Record<string, unknown>;

/** Undefined if it is missing or wrong. */
export function repeatOf({ repeat, cron }: Given): Repeat | undefined {
  const word = repeat === undefined && cron !== undefined ? "custom" : String(repeat).trim().toLowerCase();
  return REPEATS.find((each) => each === word);
}

/** Those that a preset needs, and those of its optional ones that are given. */
export function fieldsUsedBy(repeat: Repeat, given: Given): PatternField[] {
  const ifGiven = (name: PatternField): PatternField[] => (given[name] === undefined ? [] : [name]);
  const day = DAY_WAYS.find((way) => way.some((name) => given[name] !== undefined)) ?? ["day"];
  const used: Record<Repeat, PatternField[]> = {
    minute: [],
    hour: ifGiven("minute"),
    day: ["at", ...ifGiven("every")],
    weekday: ["at"],
    week: ["at", "weekdays", ...ifGiven("every")],
    month: ["at", ...day, ...ifGiven("every")],
    year: ["at", "month", ...day, ...ifGiven("every")],
    interval: ["every"],
    custom: ["cron"],
  };
  return used[repeat];
}

/** A field that the preset would ignore is an error: its author expects it to have an effect. */
export function checkPatternFields(given: Given, report: Report, mayBeIncomplete = false): void {
  const repeat = repeatOf(given);
  if (given.repeat === undefined && given.cron === undefined && !mayBeIncomplete)
    report(["repeat"], `A schedule needs "repeat" (${listWords(REPEATS, "or")}) or "cron".`);
  if (repeat === undefined) return;
  const used: string[] = fieldsUsedBy(repeat, given);
  const subject = repeat === "custom" ? "A cron schedule" : `"repeat: ${repeat}"`;
  for (const [name, example] of Object.entries(EXAMPLES)) {
    if (used.includes(name) && given[name] === undefined && !mayBeIncomplete) {
      const other = name === "day" ? ', "business_day", or "weekday" with "nth"' : "";
      report([name], `${subject} needs "${name}"${other}. Add it, as in ${name}: ${example}`);
    } else if (!used.includes(name) && given[name] !== undefined) {
      const rival = ["day", "business_day"].find((each) => used.includes(each) && given[each] !== undefined);
      const beside = rival && DAY_WAYS.flat().includes(name as PatternField) ? ` with "${rival}"` : "";
      const fix = name === "every" ? whereEveryGoes(repeat) : 'Remove it, or change "repeat".';
      report([name], `${subject}${beside} does not use "${name}". ${fix}`);
    }
  }
  if (used.includes("every") && given.every !== undefined) checkEvery(repeat, given, report, mayBeIncomplete);
}

function whereEveryGoes(repeat: Repeat): string {
  if (repeat === "minute" || repeat === "hour")
    return `For every so many ${repeat}s, use "repeat: interval", as with "every: 5${repeat.charAt(0)}".`;
  return 'It goes with "repeat" set to day, week, month, year or interval.';
}

function checkEvery(repeat: Repeat, given: Given, report: Report, mayBeIncomplete: boolean): void {
  const { count, ms } = given.every as Every;
  if (repeat === "interval") {
    if (count !== undefined)
      report(["every"], `An interval needs a unit. Write "${count}s", "${count}m" or "${count}h".`, "invalid_duration");
    return;
  }
  const most = MOST_PERIODS[repeat as CycleUnit];
  if (ms !== undefined || (count ?? 0) > most)
    report(
      ["every"],
      `Give the number of ${repeat}s, from 1 to ${formatCount(most)}. For elapsed time, use "repeat: interval".`,
    );
  else if ((count ?? 1) > 1 && given.starts_at === undefined && !mayBeIncomplete)
    report(
      ["starts_at"],
      `"every" needs "starts_at", to say which ${repeat} is the first. Add it, as in starts_at: 2027-01-01T00:00Z`,
    );
}
