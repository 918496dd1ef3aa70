// An offset that keeps the local time. The file has no field for it: it is an `until` that calls add_calendar().
import { Template } from "../../../../src/core/expression/template.ts";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import { invalidField } from "../../../../src/core/schema/readers.ts";
import { type CalendarSpan, type CalendarUnit, parseCalendarSpan } from "../../../../src/core/time/calendar-span.ts";
import { parseSignedDuration } from "../../../../src/core/time/duration.ts";
import { DAY } from "../../../../src/core/time/units.ts";
import { plural } from "../../../../src/core/wording.ts";
import { asText, attempt, isMapped } from "../written.ts";

export interface SameTime {
  /** One expression in its braces. */
  time: string;
  amount: string;
  unit: CalendarUnit;
  isBefore: boolean;
  /** A name, or one expression in its braces. */
  zone: string;
}

const CALL = /^add_calendar\((.+),\s*(["'])([^"']+)\2\s*,(.+)\)$/s;
const QUOTED = /^(["'])([\w/+-]+)\1$/;
const DAYS_IN: Record<CalendarUnit, number> = { day: 1, week: 7, month: 30, year: 365 };

/** Throws `InvalidValue` for an expression that is wrong. */
function soleSource(text: string): string | undefined {
  return new Template(text.trim()).sole?.source;
}

function inBraces(source: string): string | undefined {
  const text = `{{ ${source.trim()} }}`;
  return attempt(() => soleSource(text)) === undefined ? undefined : text;
}

/** Undefined for a step that says more than the form can, such as "1 month 2 days" or an `offset` as well. */
export function readSameTime({ until, offset }: Record<string, Json | undefined>): SameTime | undefined {
  const source = offset === undefined ? attempt(() => soleSource(asText(until))) : undefined;
  const [, timeSource = "", , spanText = "", zoneSource = ""] = CALL.exec(source ?? "") ?? [];
  const time = inBraces(timeSource);
  const zone = QUOTED.exec(zoneSource.trim())?.[2] ?? inBraces(zoneSource);
  const span = attempt(() => parseCalendarSpan(spanText));
  if (!time || !zone || !span || (span.months !== 0 && span.days !== 0)) return undefined;
  const [unit, amount] = countOf(span, spanText);
  return { time, amount: String(Math.abs(amount)), unit, isBefore: spanText.trim().startsWith("-"), zone };
}

/** "14 days" stays in days, and "2 weeks" in weeks. */
function countOf({ months, days }: CalendarSpan, written: string): [CalendarUnit, number] {
  if (months !== 0) return /\d\s*y/i.test(written) && months % 12 === 0 ? ["year", months / 12] : ["month", months];
  return /w/i.test(written) && days % 7 === 0 ? ["week", days / 7] : ["day", days];
}

/** Throws `InvalidValue` while a part is unfinished. */
export function writeSameTime({ time, amount, unit, isBefore, zone }: SameTime): string {
  const timeSource = soleSource(time);
  if (timeSource === undefined) throw invalidField("Pick the field that holds the time.");
  if (!/^\d{1,6}$/.test(amount.trim())) throw invalidField(`Give the offset as a whole number of ${unit}s.`);
  const zoneSource = isMapped(zone) ? soleSource(zone) : QUOTED.exec(`"${zone}"`)?.[0];
  if (zoneSource === undefined) throw invalidField("Pick the field that holds the zone.");
  const span = (isBefore ? "-" : "") + plural(Number(amount), unit);
  const until = `{{ add_calendar(${timeSource}, "${span}", ${zoneSource}) }}`;
  // Refuses what is wrong only as a whole, such as an unknown zone, since the form could not read it back.
  soleSource(until);
  return until;
}

/** The `until` that stands for a mapped time and its offset. Undefined unless the offset is whole days. */
export function sameTimeFor({ until, offset }: JsonObject, zone: string): string | undefined {
  const ms = attempt(() => parseSignedDuration(offset));
  if (ms === undefined) return undefined;
  const unit = /w/i.test(asText(offset)) && ms % (7 * DAY) === 0 ? "week" : "day";
  const amount = String(Math.abs(ms) / DAY / DAYS_IN[unit]);
  return attempt(() => writeSameTime({ time: asText(until), amount, unit, isBefore: ms < 0, zone }));
}

/** Months and years become their usual number of days. */
export function asElapsed({ time, amount, unit, isBefore }: SameTime): { until: string; offset: string | undefined } {
  const length = unit === "week" ? `${Number(amount)}w` : `${Number(amount) * DAYS_IN[unit]}d`;
  return { until: time, offset: Number(amount) > 0 ? (isBefore ? "-" : "") + length : undefined };
}
