// Changes between presets. A preset refuses the fields that it does not use, so each change names them all.

import { type DayLists, NO_DAY_LISTS } from "../../../../src/core/days/day-lists.ts";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import { parseCron } from "../../../../src/core/schedule/cron.ts";
import type { Repeat } from "../../../../src/core/schedule/pattern-fields.ts";
import { DAY_WAYS, PATTERN_FIELDS, repeatOf } from "../../../../src/core/schedule/pattern-fields.ts";
import { expandPreset, type Preset } from "../../../../src/core/schedule/presets.ts";
import { type Schedule, scheduleSchema, withDayLists } from "../../../../src/core/schedule/schedule.ts";
import { pad, WEEKDAYS } from "../../../../src/core/time/calendar.ts";
import { attempt } from "../written.ts";

export const REPEATS: Record<Repeat, string> = {
  minute: "Every minute",
  hour: "Every hour",
  day: "Every day",
  weekday: "Every weekday",
  week: "Every week",
  month: "Every month",
  year: "Every year",
  interval: "At an interval",
  custom: "Custom schedule",
};

/** Reads when a schedule occurs, even while one of its other choices is wrong. */
export function readTiming(
  { missed, overlap, grace, keyed, sample, ...timing }: JsonObject,
  dayLists: DayLists = NO_DAY_LISTS,
): Schedule | undefined {
  const schedule = scheduleSchema.safeParse(timing).data;
  return schedule && withDayLists(schedule, dayLists);
}

function cronOf(trigger: JsonObject): string {
  if (repeatOf(trigger) === "interval") return "0 * * * *";
  const given = PATTERN_FIELDS.filter((name) => name in trigger && name !== "every").map((name) => [
    name,
    trigger[name],
  ]);
  const preset = scheduleSchema.in.safeParse({ ...Object.fromEntries(given), type: "schedule", timezone: "UTC" }).data;
  return preset === undefined ? "0 9 * * *" : (preset.cron ?? expandPreset(preset as Preset).expression);
}

function sole<Item>(items: Item[] | undefined): Item | undefined {
  return items?.length === 1 ? items[0] : undefined;
}

function weekdayName(weekday: number): string {
  return (WEEKDAYS[weekday] as string).slice(0, 3).toLowerCase();
}

/** As much of a cron expression as presets can say. */
function choicesInCron(expression: Json | undefined): Record<string, Json | undefined> {
  const cron = attempt(() => parseCron(expression));
  if (cron === undefined) return {};
  const { days, weekdays } = cron;
  const [minute, hour, nth] = [sole(cron.minutes), sole(cron.hours), sole(weekdays?.nths)];
  return {
    minute: hour === undefined ? minute : undefined,
    at: minute === undefined || hour === undefined ? undefined : `${pad(hour)}:${pad(minute)}`,
    weekdays: weekdays?.every.length ? weekdays.every.map(weekdayName) : undefined,
    day: days ? sole([...days.dates, ...(days.last ? ["last"] : [])]) : undefined,
    month: sole(cron.months),
    ...(nth && { weekday: weekdayName(nth.weekday), nth: nth.nth }),
  };
}

/** The time and the days that a schedule names, on top of those chosen earlier. */
export function choicesOf(trigger: JsonObject, earlier: JsonObject = {}): JsonObject {
  const all = Object.entries({ ...choicesInCron(trigger.cron), ...trigger });
  const own = Object.fromEntries(all.filter(([, value]) => value !== undefined)) as JsonObject;
  const replaced: string[] = DAY_WAYS.flat().some((name) => name in own) ? DAY_WAYS.flat() : [];
  const kept = Object.entries(earlier).filter(([name]) => !replaced.includes(name));
  const { every, ...rest } = own;
  // Each kind remembers its own, since two weeks are not two months.
  return { ...Object.fromEntries(kept), ...rest, [`every ${repeatOf(trigger)}`]: every ?? null };
}

/** The changes that turn a schedule into another kind, with its time and days. A custom one starts as the same schedule. */
export function changeRepeat(
  trigger: JsonObject,
  repeat: Repeat,
  earlier?: JsonObject,
): Record<string, Json | undefined> {
  const choices = choicesOf(trigger, earlier);
  const { at = "09:00", minute, weekdays = ["mon"], month = 1, day, business_day, weekday = "mon", nth } = choices;
  const ofMonth: JsonObject = business_day === undefined ? { day: day ?? 1 } : { business_day };
  const onDay = day === undefined && nth !== undefined ? { weekday, nth } : ofMonth;
  const fields: Record<Repeat, JsonObject> = {
    minute: {},
    hour: minute ? { minute } : {},
    day: { at },
    weekday: { at },
    week: { at, weekdays },
    month: { at, ...onDay },
    year: { at, month, ...onDay },
    interval: { every: "15m" },
    custom: { cron: trigger.cron ?? cronOf(trigger) },
  };
  const every = choices[`every ${repeat}`];
  const cleared = Object.fromEntries(PATTERN_FIELDS.map((name) => [name, undefined]));
  return { ...cleared, repeat, ...fields[repeat], ...(every != null && { every }) };
}
