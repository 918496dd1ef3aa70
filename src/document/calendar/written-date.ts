// Dates as people and spreadsheets write them.
import { indexOfName, MONTHS } from "../../core/time/calendar.ts";
import { existingDate } from "../../core/time/date.ts";
import type { WallTime } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import { CalendarFault } from "./reading.ts";

export const DATE_ORDERS = ["day-first", "month-first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface WrittenDate {
  text: string;
  line: number;
  year: number;
  /** Month and day, unless `isOpen`: then they stand as they were written. */
  numbers: [number, number];
  isOpen: boolean;
}

const GERMAN_MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split(" ");
const WEEKDAY =
  /^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|mittwoch|(?:mon|diens|donners|frei|sams|sonn)tag)\.?,?(?: |$)/i;
const TIME = /(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?$/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$|^((?:19|20)\d\d)()(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- ]?([a-zä]{3,9})\.?,?[- ]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i;

/** Undefined for what does not even look like a date. */
export function writtenDate(cell: string, line: number): WrittenDate | undefined {
  const text = cell.replace(/\s+/g, " ").trim();
  const bare = text.length > 60 ? "" : text.replace(/^'/, "").replace(WEEKDAY, "").replace(TIME, "");
  const found = (year = "", a: unknown, b: unknown, isOpen = false): WrittenDate => ({
    text,
    line,
    year: Number(year) + (year.length === 2 ? 2000 : 0),
    numbers: [Number(a), Number(b)],
    isOpen,
  });
  const iso = YEAR_FIRST.exec(bare);
  if (iso) return found(iso[1] ?? iso[5], iso[3] ?? iso[7], iso[4] ?? iso[8]);
  const [, a, separator, b, year] = YEAR_LAST.exec(bare) ?? [];
  // Wherever dates are written with dots, the day comes first.
  if (year) return separator === "." ? found(year, b, a) : found(year, a, b, true);
  const [dayFirst, nameFirst] = [DAY_THEN_NAME.exec(bare), NAME_THEN_DAY.exec(bare)];
  const name = (dayFirst?.[2] ?? nameFirst?.[1] ?? "").replace(/^sept$/i, "sep").replace(/^mrz$/i, "mär");
  const month = Math.max(indexOfName(MONTHS, name), indexOfName(GERMAN_MONTHS, name)) + 1;
  return month > 0 ? found((dayFirst ?? nameFirst)?.[3], month, dayFirst?.[1] ?? nameFirst?.[2]) : undefined;
}

export function isWeekday(cell: string): boolean {
  return WEEKDAY.exec(cell)?.[0] === cell;
}

/** One date that can be read only one way settles it for the file. */
export function orderOf(dates: WrittenDate[]): DateOrder {
  const open = dates.filter(({ isOpen }) => isOpen);
  const dayFirst = open.find(({ numbers }) => numbers[0] > 12);
  const monthFirst = open.find(({ numbers }) => numbers[1] > 12 && numbers[0] <= 12);
  if (dayFirst && monthFirst) {
    const message = `${quote(monthFirst.text)} has the month first, but ${quote(dayFirst.text)} on line ${dayFirst.line} has the day first. Write all dates one way.`;
    throw new CalendarFault(message, monthFirst.line);
  }
  const doubtful = dayFirst || monthFirst ? undefined : open.find(({ numbers: [a, b] }) => a !== b);
  if (doubtful === undefined) return monthFirst ? "month-first" : "day-first";
  const [a, b] = doubtful.numbers;
  const message = `${quote(doubtful.text)} could be ${a} ${MONTHS[b - 1] ?? b} or ${b} ${MONTHS[a - 1] ?? a}.`;
  throw new CalendarFault(message, doubtful.line, "ambiguous_date");
}

export function dateOf({ text, line, year, numbers: [a, b], isOpen }: WrittenDate, order: DateOrder): WallTime {
  const date = isOpen && order === "day-first" ? existingDate(year, b, a) : existingDate(year, a, b);
  if (date !== undefined) return date;
  const how = isOpen ? `, read ${order}` : "";
  throw new CalendarFault(`${quote(text)} names a day that does not exist${how}. Correct it.`, line);
}
