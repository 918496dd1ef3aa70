// Dates as people and spreadsheets write them.
import { DATE_ORDERS, type DateOrder } from "../../core/days/file-choices.ts";
import { indexOfName, MONTHS } from "../../core/time/calendar.ts";
import { existingDate } from "../../core/time/date.ts";
import type { WallTime } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import { CalendarFault, OpenQuestion } from "./reading.ts";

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
const LONGEST_CELL = 80;
const EAST_ASIAN = /^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$|^((?:19|20)\d\d)()(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- ]?([a-zä]{3,9})\.?,?[- ]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i;
/** Midnight in a zone east of Greenwich, as a program writes it in UTC. */
const EVE_IN_UTC = /[T ](1[3-9]|2[0-3]):[0-4][05](:00(\.0+)?)? ?(Z|UTC|\+00:?00)$/i;
const MISTAKES: [RegExp, string][] = [
  // A spreadsheet's own count of days.
  [/^\d{5}(\.0+)?$/, "Format the column as dates, and save the file again."],
  [/[\d.](?: (?:-|to|bis) | ?– ?)\d/, 'Put the last day in a column of its own, headed "end".'],
  [/^(\d\d?[./ -] ?(\d\d?\.?|\p{L}{3,9})|\p{L}{3,9}\.? \d\d?)$/u, "It has no year. Write it as in 2027-12-24."],
];

/** Undefined for what does not even look like a date. */
export function writtenDate(cell: string, line: number): WrittenDate | undefined {
  if (cell.length > LONGEST_CELL || !/\p{Nd}/u.test(cell)) return undefined;
  // East Asian keyboards type wide digits, and word processors turn hyphens into dashes.
  const text = cell.normalize("NFKC").replace(/\s+/g, " ").trim();
  const bare = text
    .replace(/[‐-–−]/g, "-")
    .replace(EAST_ASIAN, "$1-$2-$3")
    .replace(/^'/, "")
    .replace(WEEKDAY, "")
    .replace(TIME, "");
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
  const month = dayFirst || nameFirst ? monthNamed(dayFirst?.[2] ?? nameFirst?.[1] ?? "") : 0;
  return month > 0 ? found((dayFirst ?? nameFirst)?.[3], month, dayFirst?.[1] ?? nameFirst?.[2]) : undefined;
}

/** From 1, or 0 for what is no month's name. */
export function monthNamed(text: string): number {
  const name = text
    .replace(/\.$/, "")
    .replace(/^sept$/i, "sep")
    .replace(/^mrz$/i, "mär");
  return Math.max(indexOfName(MONTHS, name), indexOfName(GERMAN_MONTHS, name)) + 1;
}

export function notADate(cell: string, line: number): CalendarFault {
  const [, fix = "Write it as in 2027-12-24."] = MISTAKES.find(([pattern]) => pattern.test(cell)) ?? [];
  return new CalendarFault(`${quote(cell)} is not a date. ${fix}`, line);
}

/** Whether `a` can be read as `b`. */
export function isSameDay(a: WrittenDate | undefined, b: WrittenDate | undefined): boolean {
  if (a === undefined || b === undefined) return a === b;
  const readings = a.isOpen && !b.isOpen ? [a.numbers, a.numbers.toReversed()] : [a.numbers];
  return a.year === b.year && readings.some((numbers) => numbers.join() === b.numbers.join());
}

export function isWeekday(cell: string): boolean {
  return WEEKDAY.exec(cell)?.[0] === cell;
}

/** One date that can be read only one way settles it for the file. Failing that, its headings may. */
export function orderOf(dates: WrittenDate[], headed: DateOrder | undefined): DateOrder {
  const open = dates.filter(({ isOpen }) => isOpen);
  const dayFirst = open.find(({ numbers }) => numbers[0] > 12);
  const monthFirst = open.find(({ numbers }) => numbers[1] > 12 && numbers[0] <= 12);
  if (dayFirst && monthFirst) {
    const message = `${quote(monthFirst.text)} has the month first, but ${quote(dayFirst.text)} on line ${dayFirst.line} has the day first. Write all dates one way.`;
    throw new CalendarFault(message, monthFirst.line);
  }
  const doubtful = dayFirst || monthFirst ? undefined : open.find(({ numbers: [a, b] }) => a !== b);
  if (doubtful === undefined) return monthFirst ? "month-first" : "day-first";
  if (headed) return headed;
  const [a, b] = doubtful.numbers;
  const message = `${quote(doubtful.text)} could be ${a} ${MONTHS[b - 1] ?? b} or ${b} ${MONTHS[a - 1] ?? a}.`;
  throw new OpenQuestion("ambiguous_date", message, { option: "date_order", values: [...DATE_ORDERS] }, doubtful.line);
}

export function dateOf({ text, line, year, numbers: [a, b], isOpen }: WrittenDate, order: DateOrder): WallTime {
  if (EVE_IN_UTC.test(text)) {
    throw new CalendarFault(
      `${quote(text)} is in UTC, and may be midnight of the next day. Write the date alone.`,
      line,
    );
  }
  const date = isOpen && order === "day-first" ? existingDate(year, b, a) : existingDate(year, a, b);
  if (date !== undefined) return date;
  const how = isOpen ? `, read ${order}` : "";
  throw new CalendarFault(`${quote(text)} names a day that does not exist${how}. Correct it.`, line);
}
