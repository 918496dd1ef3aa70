// Fields that schedules and windows share.
import { z } from "zod";
import { indexOfName, WEEKDAYS } from "../time/calendar.ts";
import { quote, suggest } from "../wording.ts";
import { field } from "./fields.ts";
import { invalidField } from "./readers.ts";

export interface TimeOfDay {
  hour: number;
  minute: number;
}

const SHORT_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

export function readWeekday(value: unknown): number {
  const text = typeof value === "string" ? value.trim() : "";
  const weekday = indexOfName(WEEKDAYS, text);
  if (weekday >= 0) return weekday;
  const isSeveral = /\w[\s,;/–-]+\w/.test(text);
  const fix = isSeveral ? "Name each day by itself, as in [mon, tue, wed]." : suggest(text.slice(0, 3), SHORT_WEEKDAYS);
  throw invalidField(`${quote(value)} is not a weekday. ${fix}`);
}

export function readTimeOfDay(value: unknown): TimeOfDay {
  const match = typeof value === "string" ? /^([01]?\d|2[0-3]):([0-5]\d)(?::00)?$/.exec(value.trim()) : null;
  if (match) return { hour: Number(match[1]), minute: Number(match[2]) };
  throw invalidField(`${quote(value)} is not a time of day. Write it from "00:00" to "23:59", as in "09:30".`);
}

export const weekday = field({ type: "string", examples: SHORT_WEEKDAYS }, readWeekday);

export const weekdays = z.array(weekday).min(1, "List at least one weekday, as in [mon, thu].");
