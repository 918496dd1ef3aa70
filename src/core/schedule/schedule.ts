import { z } from "zod";
import {
  choice,
  duration,
  field,
  integer,
  invalidField,
  type Report,
  readInteger,
  timezone,
  withRules,
} from "../schema/fields.ts";
import { indexOfName, WEEKDAYS } from "../time/calendar.ts";
import { MINUTE } from "../time/units.ts";
import type { Zone } from "../time/zone.ts";
import { listWords, quote, suggest } from "../wording.ts";
import { type Nth, parseCron } from "./cron.ts";
import { describeCron } from "./describe.ts";
import type { Timetable } from "./occurrences.ts";
import { expandPreset, ORDINALS, type Preset, type TimeOfDay } from "./presets.ts";

export interface Schedule extends Timetable {
  type: "schedule";
  /** In words, with the zone. */
  description: string;
  missed: "skip" | "latest";
  overlap: "skip" | "allow";
  graceMs: number;
}

const REPEATS = ["minute", "hour", "day", "weekday", "week", "month", "custom"] as const;
type Repeat = (typeof REPEATS)[number];

const SHORT_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

function readWeekday(value: unknown): number {
  const text = typeof value === "string" ? value.trim() : "";
  const weekday = indexOfName(WEEKDAYS, text);
  if (weekday >= 0) return weekday;
  throw invalidField(`${quote(value)} is not a weekday. ${suggest(text.slice(0, 3), SHORT_WEEKDAYS)}`);
}

function readTimeOfDay(value: unknown): TimeOfDay {
  const match = typeof value === "string" ? /^([01]?\d|2[0-3]):([0-5]\d)(?::00)?$/.exec(value.trim()) : null;
  if (match) return { hour: Number(match[1]), minute: Number(match[2]) };
  throw invalidField(`${quote(value)} is not a time of day. Write it from "00:00" to "23:59", as in "09:30".`);
}

function numberOrLast(max: number, words: string[] = []): z.ZodType<Nth> {
  return field({ anyOf: [{ type: "integer", minimum: 1, maximum: max }, { enum: [...words, "last"] }] }, (value) => {
    const word = typeof value === "string" ? value.trim().toLowerCase() : "";
    return word === "last" ? word : words.indexOf(word) + 1 || readInteger(value, 1, max, ' or "last"');
  });
}

const weekday = field({ type: "string", examples: SHORT_WEEKDAYS }, readWeekday);

export const cronExpression = field({ type: "string", examples: ["*/15 9-17 * * 1-5"] }, (value): string => {
  parseCron(value);
  return value as string;
});

const timingFields = {
  minute: integer(0, 59).optional().describe("For `repeat: hour`: the minute past each hour. Default 0."),
  at: field({ type: "string", examples: ["09:00"] }, readTimeOfDay)
    .optional()
    .describe("The local time of day, on the 24-hour clock."),
  weekdays: z.array(weekday).min(1, "List at least one weekday, as in [mon, thu].").optional(),
  day: numberOrLast(31).optional().describe("For `repeat: month`: the day of the month."),
  weekday: weekday.optional().describe("For `repeat: month`, with `nth`: the weekday."),
  nth: numberOrLast(5, ORDINALS).optional().describe("Which such weekday of the month."),
  cron: cronExpression.optional().describe("Minute, hour, day of month, month and weekday."),
};
type TimingField = keyof typeof timingFields;

const EXAMPLES: Record<TimingField, string> = {
  minute: "15",
  at: '"09:00"',
  weekdays: "[mon, thu]",
  day: "1",
  weekday: "mon",
  nth: "2",
  cron: '"0 9 * * 1-5"',
};

function neededFields(repeat: Repeat, given: Record<string, unknown>): TimingField[] {
  switch (repeat) {
    case "minute":
      return [];
    case "hour":
      return given.minute === undefined ? [] : ["minute"];
    case "day":
    case "weekday":
      return ["at"];
    case "week":
      return ["at", "weekdays"];
    case "month":
      return given.day === undefined && (given.weekday ?? given.nth) !== undefined
        ? ["at", "weekday", "nth"]
        : ["at", "day"];
    case "custom":
      return ["cron"];
  }
}

/** A field that the preset would ignore is an error: its author expects it to have an effect. */
function checkTimingFields(given: Record<string, unknown>, report: Report): void {
  if (given.repeat === undefined && given.cron === undefined) {
    report(["repeat"], `A schedule needs "repeat" (${listWords(REPEATS, "or")}) or "cron".`);
    return;
  }
  const repeat = REPEATS.find((each) => each === (given.repeat ?? "custom"));
  if (repeat === undefined) return;
  const needed = neededFields(repeat, given);
  const subject = repeat === "custom" ? "A cron schedule" : `"repeat: ${repeat}"`;
  for (const [name, example] of Object.entries(EXAMPLES)) {
    const isNeeded = needed.includes(name as TimingField);
    if (isNeeded && given[name] === undefined) {
      const other = name === "day" ? ', or "weekday" with "nth"' : "";
      report([name], `${subject} needs "${name}"${other}. Add it, as in ${name}: ${example}`);
    } else if (!isNeeded && given[name] !== undefined) {
      const beside = repeat === "month" && given.day !== undefined ? ' with "day"' : "";
      report([name], `${subject}${beside} does not use "${name}". Remove it, or change "repeat".`);
    }
  }
}

export const scheduleSchema = withRules(
  z.strictObject({
    type: choice(["schedule"]),
    repeat: choice(REPEATS).optional().describe("A preset. It may be left out when `cron` is there."),
    ...timingFields,
    timezone: timezone.describe("The IANA time zone whose clock the schedule follows."),
    missed: choice(["skip", "latest"]).optional().describe("After an outage: skip (default), or run the latest tick."),
    overlap: choice(["skip", "allow"]).optional().describe("While a run is active: skip the tick (default), or allow."),
    grace: duration().optional().describe("How old a tick may be after an outage and still start. Default 60s."),
  }),
  checkTimingFields,
).transform((fields): Schedule => {
  const preset = fields.cron === undefined ? expandPreset(fields as Preset) : undefined;
  return {
    type: "schedule",
    ...describedTimetable(preset?.expression ?? (fields.cron as string), fields.timezone, preset?.words),
    missed: fields.missed ?? "skip",
    overlap: fields.overlap ?? "skip",
    graceMs: fields.grace ?? MINUTE,
  };
});

function describedTimetable(expression: string, zone: Zone, words?: string): Timetable & { description: string } {
  const cron = parseCron(expression);
  return { cron, zone, description: `${words ?? describeCron(cron)} (${zone.name})` };
}

/** Equal for two schedules with the same pattern and zone, however each was written. */
export function timetableSignature({ cron, zone }: Timetable): string {
  return JSON.stringify([zone.name, cron]);
}
