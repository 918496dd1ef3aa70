// A delay's `window`, as it is written.
import { z } from "zod";
import type { DayLists } from "../days/day-lists.ts";
import { DaysOff } from "../days/days-off.ts";
import { type Exceptions, exceptionsOf, exceptionsSchema } from "../days/exceptions.ts";
import type { Scope } from "../expression/expression.ts";
import { Mappable, mappable } from "../expression/fields.ts";
import { InvalidValue } from "../problem.ts";
import { readTimeOfDay, readWeekday } from "../schema/clock-fields.ts";
import { choice, field, orReport, type Report, withRules } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { WEEKDAYS } from "../time/calendar.ts";
import { DAY, HOUR, MINUTE } from "../time/units.ts";
import { findZone, type Zone } from "../time/zone.ts";
import { quote } from "../wording.ts";
import { hoursInWords } from "./reasons.ts";
import type { Window } from "./window.ts";

export interface WindowRule {
  timezone: Mappable<Zone>;
  from: Mappable;
  to: Mappable;
  /** One mapping for all, or a list of days that may each be mapped. */
  weekdays: Mappable<number[]> | Mappable<number[]>[];
  exceptions: Exceptions | undefined;
  movesEarlier: boolean;
}

/** A window's fields with their mappings resolved. It is part of a step's stored input, and is read again on waking. */
export type KeptWindow = { timezone: string; hours: string; weekdays?: string[] };

const EVERY_WEEKDAY = [0, 1, 2, 3, 4, 5, 6];
const SAME_TIMES = 'This window never opens: "from" and "to" are the same. For whole days, leave both out.';
const NO_WEEKDAY = "List at least one weekday, as in [mon, thu].";

function readOpening(value: unknown): number {
  const { hour, minute } = readTimeOfDay(value);
  return hour * HOUR + minute * MINUTE;
}

function readClosing(value: unknown): number {
  return value === "24:00" ? DAY : readOpening(value);
}

function readWeekdays(value: unknown): number[] {
  const days = [value].flat();
  if (days.length === 0) throw invalidField(NO_WEEKDAY);
  return days.map(readWeekday);
}

const weekdaysField = field(
  { type: ["array", "string"], items: { type: "string", examples: ["mon", "sun"] } },
  (value, report): WindowRule["weekdays"] => {
    if (typeof value === "string" && value.includes("{{")) return new Mappable(value, readWeekdays);
    if (!Array.isArray(value))
      throw invalidField(`Expected a list, as in [mon, thu], or a mapping, not ${quote(value)}.`);
    if (value.length === 0) throw invalidField(NO_WEEKDAY);
    const read = (day: unknown): Mappable<number[]> => new Mappable(day, (each) => [readWeekday(each)]);
    return value.map((day, index) => orReport([index], report, () => read(day)) as Mappable<number[]>);
  },
);

/** Undefined if any is mapped, or wrong. */
function fixedWeekdays(given: unknown): number[] | undefined {
  const days = [given].flat().map((day) => (day instanceof Mappable ? (day.fixed as number[] | undefined) : undefined));
  return days.includes(undefined) ? undefined : (days as number[][]).flat();
}

function checkOpens(given: Record<string, unknown>, report: Report): void {
  const [from, to] = [given.from, given.to].map((time) => (time instanceof Mappable ? time.fixed : undefined));
  if (to !== undefined && to === from) report(["to"], SAME_TIMES, "never_occurs");
  const open = given.weekdays === undefined ? EVERY_WEEKDAY : fixedWeekdays(given.weekdays);
  const removed = (given.except as { weekdays?: unknown } | null | undefined)?.weekdays;
  if (Array.isArray(removed) && open?.every((weekday) => removed.includes(weekday))) {
    report(
      ["except", "weekdays"],
      "This window never opens: all of its weekdays are excepted. Leave one.",
      "never_occurs",
    );
  }
}

export const windowSchema = withRules(
  z.strictObject({
    timezone: mappable("timezone", findZone).describe("Whose clock counts. It may be mapped, for a recipient's own."),
    from: mappable("time", readOpening)
      .optional()
      .describe("The local time at which it opens, as in 09:00. Default: the start of the day."),
    to: mappable("time", readClosing)
      .optional()
      .describe("The local time at which it closes, on the next day if that is before `from`. Default: 24:00."),
    weekdays: weekdaysField.optional().describe("The days on which it opens. Default: all."),
    except: exceptionsSchema.optional().describe("Local days on which it does not open."),
    move: choice(["later", "earlier"]).optional().describe("Which way a time outside it moves. Default: later."),
  }),
  checkOpens,
).transform(
  ({ timezone, from, to, weekdays, except, move }): WindowRule => ({
    timezone,
    from: from ?? new Mappable("00:00", readOpening),
    to: to ?? new Mappable("24:00", readClosing),
    weekdays: weekdays ?? new Mappable(null, () => EVERY_WEEKDAY),
    exceptions: exceptionsOf(except),
    movesEarlier: move === "earlier",
  }),
);

/** It may throw `InvalidValue`. */
export function resolveWindow(rule: WindowRule, scope: Scope): KeptWindow {
  const timezone = rule.timezone.resolve(scope).name;
  const [from, to] = [rule.from.resolve(scope), rule.to.resolve(scope)];
  if (from === to) throw new InvalidValue("never_occurs", SAME_TIMES);
  const hours = hoursInWords({ opensMs: from, closesMs: to });
  if (fixedWeekdays(rule.weekdays)) return { timezone, hours };
  const days = [rule.weekdays].flat().flatMap((each) => each.resolve(scope));
  return { timezone, hours, weekdays: [...new Set(days)].map((day) => WEEKDAYS[day] as string) };
}

/** With the calendars as they are now. */
export function windowOf(rule: WindowRule, kept: KeptWindow, dayLists: DayLists): Window {
  const keptTime = (index: number): number => readClosing(kept.hours.split(" to ")[index]);
  const [from, to] = [rule.from.fixed ?? keptTime(0), rule.to.fixed ?? keptTime(1)];
  return {
    opensMs: from,
    closesMs: to > from ? to : to + DAY,
    weekdays: fixedWeekdays(rule.weekdays) ?? kept.weekdays?.map(readWeekday) ?? EVERY_WEEKDAY,
    zone: findZone(kept.timezone),
    daysOff: rule.exceptions && DaysOff.complete(rule.exceptions, dayLists),
  };
}
