// The `except` of a schedule or a window, as it is written.
import { z } from "zod";
import { formatCount, LIMITS } from "../limits.ts";
import { RESOURCE_NAME } from "../resources/names.ts";
import { readWeekday } from "../schema/clock-fields.ts";
import { type Field, field, orReport } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { WEEKDAYS } from "../time/calendar.ts";
import { formatDate, parseDate } from "../time/date.ts";
import type { WallTime } from "../time/units.ts";
import { listWords, quote } from "../wording.ts";

/** Each list is sorted and free of repeats, so that two spellings of one thing are equal. */
export interface Exceptions {
  weekdays: number[];
  dates: WallTime[];
  regions: string[];
  calendars: string[];
}

const MOST_DATES_NAMED = 3;

function oneOrMore<Item>(examples: string[], most: number, read: (value: unknown) => Item): Field<Item[]> {
  const one = { type: "string", examples };
  return field({ anyOf: [one, { type: "array", items: one, maxItems: most }] }, (value, report) => {
    if (!Array.isArray(value)) return [read(value)];
    if (value.length > most) throw invalidField(`List at most ${formatCount(most)} here.`);
    return value.map((each, index) => orReport([index], report, () => read(each)) as Item);
  });
}

/** Whether the region exists is for the check to say, which has the holidays at hand. */
export function regionCode(value: unknown): string | undefined {
  return typeof value === "string" && /^.{1,60}$/.test(value.trim()) ? value.trim().toUpperCase() : undefined;
}

function readRegion(value: unknown): string {
  const code = regionCode(value);
  if (code !== undefined) return code;
  throw invalidField(`${quote(value)} is not a country or region. Write its code, as in "US", "DE-BY" or "GB-SCT".`);
}

export function calendarName(value: unknown): string | undefined {
  return typeof value === "string" && RESOURCE_NAME.test(value) ? value : undefined;
}

function readCalendarName(value: unknown): string {
  const name = calendarName(value);
  if (name !== undefined) return name;
  throw invalidField(`${quote(value)} is not a calendar's name. Write it as text, as in "closures".`);
}

export const exceptionsSchema = z.strictObject({
  weekdays: oneOrMore(["sat", "sun"], LIMITS.exceptedDates, readWeekday).optional(),
  dates: oneOrMore(["2027-12-24"], LIMITS.exceptedDates, parseDate).optional(),
  holidays: oneOrMore(["US", "DE-BY", "GB-SCT"], LIMITS.exceptedSources, readRegion)
    .optional()
    .describe("The public holidays of a country or region."),
  calendar: oneOrMore(["closures"], LIMITS.exceptedSources, readCalendarName)
    .optional()
    .describe("The days of one of the workspace's calendars."),
});

/** Undefined if no day is excepted. */
export function exceptionsOf(written: z.output<typeof exceptionsSchema> = {}): Exceptions | undefined {
  const sorted = <Item>(items: Item[] = []): Item[] => [...new Set(items)].sort((a, b) => (a < b ? -1 : 1));
  const exceptions = {
    weekdays: sorted(written.weekdays),
    dates: sorted(written.dates),
    regions: sorted(written.holidays),
    calendars: sorted(written.calendar),
  };
  return Object.values(exceptions).some((items) => items.length > 0) ? exceptions : undefined;
}

/** As in "Sundays and public holidays in DE-BY". */
export function exceptionsInWords({ weekdays, dates, regions, calendars }: Exceptions): string {
  return listWords([
    ...weekdays.toSorted((a, b) => (a || 7) - (b || 7)).map((weekday) => `${WEEKDAYS[weekday]}s`),
    ...(dates.length > MOST_DATES_NAMED ? [`${dates.length} dates`] : dates.map(formatDate)),
    ...(regions.length > 0 ? [`public holidays in ${listWords(regions)}`] : []),
    ...calendars.map((name) => `the days in ${quote(name)}`),
  ]);
}
