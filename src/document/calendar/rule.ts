// The text of an RRULE, as in RFC 5545, section 3.3.10.
import { quote } from "../../core/wording.ts";
import { CalendarFault } from "./reading.ts";

const FREQUENCIES = ["DAILY", "WEEKLY", "MONTHLY", "YEARLY"] as const;
const WEEKDAY_CODES = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
/** The times of day do not matter to whole days. */
const PARTS =
  /^(FREQ|INTERVAL|COUNT|UNTIL|WKST|RSCALE|SKIP|BY(SECOND|MINUTE|HOUR|DAY|MONTHDAY|YEARDAY|WEEKNO|MONTH|SETPOS)|X-.*)$/;

/** A negative number counts from the end. A list that is missing restricts nothing. */
export interface Rule {
  frequency: (typeof FREQUENCIES)[number];
  interval: number;
  count: number | undefined;
  /** As it is written, since only the event knows the zone. */
  until: string | undefined;
  weekStart: number;
  months: number[] | undefined;
  weeks: number[] | undefined;
  yearDays: number[] | undefined;
  monthDays: number[] | undefined;
  /** An `nth` of 0 is every such weekday. */
  weekdays: { weekday: number; nth: number }[] | undefined;
  positions: number[] | undefined;
}

export function parseRule(text: string): Rule {
  const parts = partsOf(text);
  const frequency = FREQUENCIES.find((each) => each === parts.get("FREQ"));
  if (frequency === undefined)
    throw faulty("It lasts whole days, so it can repeat only daily, weekly, monthly or yearly");
  if ((parts.get("RSCALE") ?? "GREGORIAN") !== "GREGORIAN" || (parts.get("SKIP") ?? "OMIT") !== "OMIT") {
    throw new CalendarFault("It repeats by RSCALE or SKIP, which cannot be read. List its days one by one.");
  }
  const list = <Item>(name: string, read: (item: string) => Item | undefined): Item[] | undefined =>
    parts.has(name)
      ? [...new Set(parts.get(name)?.split(",").filter(Boolean))].map((item) => {
          const value = read(item);
          if (value === undefined) throw faulty(`${name} cannot be ${quote(item)}`);
          return value;
        })
      : undefined;
  const rule: Rule = {
    frequency,
    // Some programs write an interval of 0 for none.
    interval: list("INTERVAL", (item) => (item === "0" ? 1 : positive(item, 99_999)))?.[0] ?? 1,
    count: list("COUNT", (item) => positive(item, Number.MAX_SAFE_INTEGER))?.[0],
    until: parts.get("UNTIL"),
    weekStart: list("WKST", weekdayOf)?.[0] ?? 1,
    months: list("BYMONTH", (item) => positive(item, 12)),
    weeks: list("BYWEEKNO", (item) => ordinal(item, 53)),
    yearDays: list("BYYEARDAY", (item) => ordinal(item, 366)),
    monthDays: list("BYMONTHDAY", (item) => ordinal(item, 31)),
    weekdays: list("BYDAY", (item) => {
      const [nth, weekday] = [item.length > 2 ? ordinal(item.slice(0, -2), 53) : 0, weekdayOf(item.slice(-2))];
      return nth === undefined || weekday === undefined ? undefined : { weekday, nth };
    }),
    positions: list("BYSETPOS", (item) => ordinal(item, 366)),
  };
  assertOneMeaning(rule);
  return rule;
}

function partsOf(text: string): Map<string, string> {
  const parts = new Map<string, string>();
  for (const part of text
    .toUpperCase()
    .replace(/[\s\\]/g, "")
    .split(";")
    .filter(Boolean)) {
    const [name = "", value = ""] = part.split(/=(.*)/);
    if (!PARTS.test(name)) throw faulty(`${quote(name)} is no part of a rule`);
    if (parts.has(name)) throw faulty(`${name} is there twice`);
    if (value !== "") parts.set(name, value);
  }
  return parts;
}

/** Calendar programs disagree on these. */
function assertOneMeaning({ frequency, weeks, weekdays, monthDays, yearDays }: Rule): void {
  if (weeks && frequency !== "YEARLY") throw faulty("BYWEEKNO needs FREQ=YEARLY");
  if (weeks && !(weekdays ?? monthDays ?? yearDays)) {
    throw faulty("BYWEEKNO without BYDAY could mean one day of the week, or all seven");
  }
  if (weekdays?.some(({ nth }) => nth !== 0) && (weeks || frequency === "DAILY" || frequency === "WEEKLY")) {
    throw faulty("A number in BYDAY counts within a month or a year, and this rule goes by days or weeks");
  }
}

function weekdayOf(code: string): number | undefined {
  return WEEKDAY_CODES.includes(code) ? WEEKDAY_CODES.indexOf(code) : undefined;
}

function ordinal(text: string, most: number): number | undefined {
  const value = Number(text);
  return /^[+-]?\d+$/.test(text) && value !== 0 && Math.abs(value) <= most ? value : undefined;
}

function positive(text: string, most: number): number | undefined {
  return text.startsWith("-") ? undefined : ordinal(text, most);
}

function faulty(reason: string): CalendarFault {
  return new CalendarFault(`${reason}. Correct RRULE.`);
}
