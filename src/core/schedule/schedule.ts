import { z } from "zod";
import type { DayLists } from "../days/day-lists.ts";
import { DaysOff } from "../days/days-off.ts";
import { choice, duration, timezone, withRules } from "../schema/fields.ts";
import { MINUTE } from "../time/units.ts";
import { parseCron } from "./cron.ts";
import type { CycleUnit } from "./cycle.ts";
import { describeCron } from "./describe.ts";
import { jitterShareOf } from "./jitter.ts";
import type { Recurrence } from "./match.ts";
import type { Timetable } from "./occurrences.ts";
import { checkOptionFields, optionFields, optionsInWords, optionsOf, optionsSignature } from "./options.ts";
import { checkPatternFields, patternFields } from "./pattern-fields.ts";
import { expandPreset, type Preset } from "./presets.ts";

export interface Schedule extends Timetable {
  type: "schedule";
  /** In words, with the zone. */
  description: string;
  missed: "skip" | "latest";
  overlap: "skip" | "allow";
  graceMs: number;
}

export const scheduleFields = {
  ...patternFields,
  timezone: timezone.describe("The IANA time zone whose clock the schedule follows."),
  missed: choice(["skip", "latest"]).optional().describe("After an outage: skip (default), or run the latest tick."),
  overlap: choice(["skip", "allow"]).optional().describe("While a run is active: skip the tick (default), or allow."),
  grace: duration().optional().describe("How old a tick may be after an outage and still start. Default 60s."),
  ...optionFields,
};

const writtenSchedule = z.strictObject({
  type: choice(["schedule"]),
  keyed: z.literal(false, 'Write "keyed: true" for a schedule for each key, or leave it out.').optional(),
  ...scheduleFields,
});

export const scheduleSchema = withRules(writtenSchedule, (given, report) => {
  checkPatternFields(given, report);
  checkOptionFields(given, report);
}).transform((fields): Schedule => {
  const preset = fields.cron === undefined ? expandPreset(fields as Preset) : undefined;
  const cron = parseCron(preset?.expression ?? (fields.cron as string));
  const timetable = { cron, zone: fields.timezone, ...beyondCron(fields), ...optionsOf(fields) };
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

function beyondCron(fields: z.output<typeof writtenSchedule>): Omit<Recurrence, "cron"> {
  const { repeat, every: { ms, count = 1 } = {}, business_day: nth, timezone: zone, starts_at = 0, except } = fields;
  return {
    ...(ms !== undefined && { interval: { everyMs: ms, anchor: starts_at, zone } }),
    ...(count > 1 && { cycle: { unit: repeat as CycleUnit, every: count, from: zone.wallTimeAt(starts_at) } }),
    ...(nth !== undefined && { businessDay: { nth, hasWeekend: except?.weekdays === undefined } }),
  };
}

/** The schedule with the holidays and calendars that the lists have. Until then they remove no day. */
export function withDayLists(schedule: Schedule, dayLists: DayLists): Schedule {
  return schedule.daysOff ? { ...schedule, daysOff: new DaysOff(schedule.daysOff.exceptions, dayLists) } : schedule;
}

/** An automation's name decides how much of its jitter it takes. */
export function withJitterOf(schedule: Schedule, name: string): Schedule {
  return schedule.jitter ? { ...schedule, jitter: { ...schedule.jitter, share: jitterShareOf(name) } } : schedule;
}

/** Equal for two schedules with the same pattern, zone and options, however each was written. */
export function timetableSignature(timetable: Timetable): string {
  const { zone, cron, cycle, businessDay, interval } = timetable;
  const beyond = cycle || businessDay || interval ? [{ cycle, businessDay, everyMs: interval?.everyMs }] : [];
  return JSON.stringify([zone.name, cron, ...optionsSignature(timetable), ...beyond]);
}
