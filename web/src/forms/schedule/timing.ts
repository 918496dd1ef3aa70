// Changes between presets. A preset refuses the fields that it does not use, so each change names them all.
import { type Almanac, NO_ALMANAC } from "../../../../src/core/days/almanac.ts";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import { expandPreset, type Preset } from "../../../../src/core/schedule/presets.ts";
import { type Schedule, scheduleSchema, withAlmanac } from "../../../../src/core/schedule/schedule.ts";
import { asWord } from "../written.ts";

export const REPEATS = {
  minute: "Every minute",
  hour: "Every hour",
  day: "Every day",
  weekday: "Every weekday",
  week: "Every week",
  month: "Every month",
  custom: "Custom schedule",
};
export type Repeat = keyof typeof REPEATS;

const TIMING_FIELDS = ["repeat", "minute", "at", "weekdays", "day", "weekday", "nth", "cron"];

export function repeatOf({ repeat, cron }: JsonObject): Repeat | undefined {
  const word = repeat === undefined && cron !== undefined ? "custom" : asWord(repeat);
  return Object.hasOwn(REPEATS, word) ? (word as Repeat) : undefined;
}

/** Reads when a schedule occurs, even while one of its other choices is wrong. */
export function readTiming(
  { missed, overlap, grace, ...timing }: JsonObject,
  almanac: Almanac = NO_ALMANAC,
): Schedule | undefined {
  const schedule = scheduleSchema.safeParse(timing).data;
  return schedule && withAlmanac(schedule, almanac);
}

function cronOf(trigger: JsonObject): string {
  const given = TIMING_FIELDS.filter((name) => name in trigger).map((name) => [name, trigger[name]]);
  const preset = scheduleSchema.in.safeParse({ ...Object.fromEntries(given), type: "schedule", timezone: "UTC" }).data;
  return preset === undefined ? "0 9 * * *" : (preset.cron ?? expandPreset(preset as Preset).expression);
}

/** The changes that turn a schedule into another kind. A custom one starts as the same schedule. */
export function changeRepeat(trigger: JsonObject, repeat: Repeat): Record<string, Json | undefined> {
  const { at = "09:00", weekdays = ["mon"], day = 1 } = trigger;
  const fields: Record<Repeat, JsonObject> = {
    minute: {},
    hour: {},
    day: { at },
    weekday: { at },
    week: { at, weekdays },
    month: { at, day },
    custom: { cron: trigger.cron ?? cronOf(trigger) },
  };
  return { ...Object.fromEntries(TIMING_FIELDS.map((name) => [name, undefined])), repeat, ...fields[repeat] };
}
