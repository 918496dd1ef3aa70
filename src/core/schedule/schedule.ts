import { z } from "zod";
import type { Almanac } from "../days/almanac.ts";
import { DaysOff } from "../days/days-off.ts";
import { readTimeOfDay, weekday, weekdays } from "../schema/clock-fields.ts";
import { choice, duration, field, integer, type Report, timezone, withRules } from "../schema/fields.ts";
import { readInteger } from "../schema/readers.ts";
import { MINUTE } from "../time/units.ts";
import { listWords } from "../wording.ts";
import { type Nth, parseCron } from "./cron.ts";
import { describeCron } from "./describe.ts";
import { jitterShareOf } from "./jitter.ts";
import type { Timetable } from "./occurrences.ts";
import { checkOptionFields, optionFields, optionsInWords, optionsOf, optionsSignature } from "./options.ts";
import { expandPreset, ORDINALS, type Preset } from "./presets.ts";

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

const timingFields = {
  minute: integer(0, 59).optional().describe("For `repeat: hour`: the minute past each hour. Default 0."),
  at: field({ type: "string", examples: ["09:00"] }, readTimeOfDay)
    .optional()
    .describe("The local time of day, on the 24-hour clock."),
  weekdays: weekdays.optional(),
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
    ...optionFields,
  }),
  (given, report) => {
    checkTimingFields(given, report);
    checkOptionFields(given, report);
  },
).transform((fields): Schedule => {
  const preset = fields.cron === undefined ? expandPreset(fields as Preset) : undefined;
  const cron = parseCron(preset?.expression ?? (fields.cron as string));
  const timetable = { cron, zone: fields.timezone, ...optionsOf(fields) };
  const pattern = `${preset?.words ?? describeCron(cron)} (${timetable.zone.name})`;
  return {
    type: "schedule",
    ...timetable,
    description: [pattern, ...optionsInWords(timetable)].join(", "),
    missed: fields.missed ?? "skip",
    overlap: fields.overlap ?? "skip",
    graceMs: fields.grace ?? MINUTE,
  };
});

/** The schedule with the holidays and calendars that the almanac has. Until then they remove no day. */
export function withAlmanac(schedule: Schedule, almanac: Almanac): Schedule {
  return schedule.daysOff ? { ...schedule, daysOff: new DaysOff(schedule.daysOff.exceptions, almanac) } : schedule;
}

/** An automation's name decides how much of its jitter it takes. */
export function withJitterOf(schedule: Schedule, name: string): Schedule {
  return schedule.jitter ? { ...schedule, jitter: { ...schedule.jitter, share: jitterShareOf(name) } } : schedule;
}

/** Equal for two schedules with the same pattern, zone and options, however each was written. */
export function timetableSignature(timetable: Timetable): string {
  return JSON.stringify([timetable.zone.name, timetable.cron, ...optionsSignature(timetable)]);
}
