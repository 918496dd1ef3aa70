// The components and values of an iCalendar file, as they are written.
import ICAL from "ical.js";
import { existingDate } from "../../core/time/date.ts";
import { HOUR, MINUTE, SECOND, type WallTime } from "../../core/time/units.ts";
import { quote, shorten } from "../../core/wording.ts";
import { CalendarFault } from "./reading.ts";
import { parseRule, type Rule } from "./rule.ts";

export type Component = InstanceType<typeof ICAL.Component>;

export interface WrittenTime {
  wall: WallTime;
  isDate: boolean;
  isUtc: boolean;
  tzid: string | undefined;
}

/** The library refuses a whole file for one rule, and turns 30 February into March. Under other names they stay text. */
const KEPT_AS_TEXT = /^(?:RRULE|EXRULE|DTSTART|DTEND|RDATE|EXDATE|RECURRENCE-ID)(?:;[^:\n]*)?(?=:)/gim;
const PREFIX = "x-text-";
const TIME = /^(\d{4})-?(\d\d)-?(\d\d)(?:T([01]\d|2[0-4]):?([0-5]\d)(?::?([0-6]\d))?(?:\.\d+)?)?(Z)?$/i;

export function calendarsIn(text: string): Component[] {
  try {
    const parsed = ICAL.parse(tidy(text).replace(KEPT_AS_TEXT, (head) => PREFIX + head.replace(/;VALUE=[\w-]*/i, "")));
    const roots: unknown[][] = typeof parsed[0] === "string" ? [parsed] : parsed;
    // Events may have been cut out of their calendar.
    const calendars = roots.map((root) => (root[0] === "vcalendar" ? root : ["vcalendar", [], [root]]));
    return calendars.map((calendar) => new ICAL.Component(calendar));
  } catch (error) {
    // The library trips over a line outside any component.
    const reason =
      error instanceof TypeError
        ? "it has text before BEGIN or after END"
        : shorten((error as Error).message.replace(PREFIX, ""), 200);
    throw new CalendarFault(`The file is not whole iCalendar text: ${reason}. Export it again.`);
  }
}

/** Joins folded lines, and takes off empty lines, an indent that all lines share and blanks at their ends. */
function tidy(text: string): string {
  const indent = /^[ \t]*(?=BEGIN:)/im.exec(text)?.[0] ?? "";
  const lines = text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return lines
    .join("\n")
    .replace(/\n[ \t]/g, "")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}

export function textOf(component: Component, name: string): string {
  return String(component.getFirstProperty(name)?.toJSON()[3] ?? "").trim();
}

/** A property with no value counts as missing. */
function valuesOf(component: Component, name: string): { text: string; parameters: Record<string, string> }[] {
  return component
    .getAllProperties(PREFIX + name)
    .map((property) => ({ text: String(property.toJSON()[3]).trim(), parameters: property.toJSON()[1] }))
    .filter(({ text }) => text !== "");
}

export function has(component: Component, name: string, parameter?: string): boolean {
  return valuesOf(component, name).some(({ parameters }) => parameter === undefined || parameter in parameters);
}

export function rulesOf(component: Component, name: "rrule" | "exrule"): Rule[] {
  return valuesOf(component, name).map(({ text }) => parseRule(text));
}

/** Of a period, it gives the start. */
export function timesOf(component: Component, name: string): WrittenTime[] {
  return valuesOf(component, name).flatMap(({ text, parameters }) =>
    text
      .split(",")
      .filter(Boolean)
      .map((item) => ({ ...readTime(item.replace(/\/.*/, "").trim(), name), tzid: parameters.tzid })),
  );
}

export function readTime(text: string, name: string): WrittenTime {
  const match = TIME.exec(text) ?? [];
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match
    .slice(1, 7)
    .map((part) => Number(part ?? 0));
  const date = existingDate(year, month, day);
  if (date === undefined) {
    throw new CalendarFault(`${name.toUpperCase()} is ${quote(text)}, which is no date. Write it as in 20271224.`);
  }
  const isDate = match[4] === undefined;
  const wall = date + hour * HOUR + minute * MINUTE + second * SECOND;
  return { wall, isDate, isUtc: !isDate && match[7] !== undefined, tzid: undefined };
}
