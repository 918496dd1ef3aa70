import { InvalidValue } from "../problem.ts";
import { indexOfName, MONTHS, WEEKDAYS } from "../time/calendar.ts";
import { listWords, plural, quote } from "../wording.ts";

export type Nth = number | "last";

export interface NthWeekday {
  weekday: number;
  nth: Nth;
}

/** Which local times match. Lists are sorted, and a day field that is `*` or `?` is null. */
export interface Cron {
  minutes: number[];
  hours: number[];
  /** `nearest` has the days that are written with W, if there are any. */
  days: { dates: number[]; last: boolean; nearest?: Nth[] } | null;
  months: number[];
  weekdays: { every: number[]; nths: NthWeekday[] } | null;
}

interface FieldRange {
  name: string;
  min: number;
  max: number;
  names?: readonly string[];
  /** What a step starts again with. */
  within: string;
  /** How to write what a step seems to mean. */
  hintFor(step: number): string;
}

function everyHint(unit: string, repeat: string, suffix = ""): FieldRange["hintFor"] {
  return (step) => `For every ${step} ${unit}, use "repeat: ${repeat}" with "every: ${step}${suffix}".`;
}

const MINUTE: FieldRange = {
  name: "minute",
  min: 0,
  max: 59,
  within: "hour",
  hintFor: everyHint("minutes", "interval", "m"),
};
const HOUR: FieldRange = { name: "hour", min: 0, max: 23, within: "day", hintFor: everyHint("hours", "interval", "h") };
const DAY: FieldRange = { name: "day of month", min: 1, max: 31, within: "month", hintFor: everyHint("days", "day") };
const MONTH: FieldRange = {
  name: "month",
  min: 1,
  max: 12,
  names: MONTHS,
  within: "year",
  hintFor: everyHint("months", "month"),
};
const WEEKDAY: FieldRange = {
  name: "weekday",
  min: 0,
  max: 7,
  names: WEEKDAYS,
  within: "week",
  hintFor: everyHint("weeks", "week"),
};
const SATURDAY = 6;
const LONGEST_TEXT = 1000;

const SHORTHANDS = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
]);

export type CronFields = [minute: string, hour: string, day: string, month: string, weekday: string];

export function splitCron(value: unknown): CronFields {
  if (typeof value !== "string" || value.length > LONGEST_TEXT) {
    throw invalid(`${quote(value)} is not a cron expression. Write five fields, as in "0 9 * * 1-5".`);
  }
  const text = value.trim().toLowerCase();
  if (text.startsWith("@") && !SHORTHANDS.has(text)) {
    const fix = text.startsWith("@every")
      ? 'For elapsed time, use "repeat: interval", as with "every: 90s".'
      : "Use @hourly, @daily, @weekly, @monthly or @yearly.";
    throw invalid(`${quote(value)} is not a shorthand. ${fix}`);
  }
  const fields = (SHORTHANDS.get(text) ?? text).split(/\s+/).filter(Boolean);
  if (fields.length === 5) return fields as CronFields;
  const surplus = /,\s|\s,/.test(text) ? "Put no blank beside a comma." : "Leave out seconds, years and commands.";
  const fix = fields.length > 5 ? surplus : 'For 09:00 daily, write "0 9 * * *".';
  const needed = "Cron takes five: minute, hour, day of month, month and weekday.";
  throw invalid(`${quote(value)} has ${plural(fields.length, "field")}. ${needed} ${fix}`);
}

/** Throws one error that names every wrong field. */
export function parseCron(value: unknown): Cron {
  const [minute, hour, day, month, weekday] = splitCron(value);
  const faults: string[] = [];
  const read = <Value>(text: string, range: FieldRange, readItems: (items: string[], range: FieldRange) => Value) => {
    try {
      return readItems(text.split(","), range);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      faults.push(`In the ${range.name} field, ${error.message}`);
      return undefined as Value;
    }
  };
  const cron: Cron = {
    minutes: read(minute, MINUTE, readValues),
    hours: read(hour, HOUR, readValues),
    days: isAnyDay(day) ? null : read(day, DAY, readDays),
    months: read(month, MONTH, readValues),
    weekdays: isAnyDay(weekday) ? null : read(weekday, WEEKDAY, readWeekdays),
  };
  if (faults.length > 0) throw invalid(faults.join(" "));
  return cron;
}

/** Explains each step of a valid expression that reads as "every other Friday" or "every 45 minutes", and is not. */
export function misleadingSteps(value: unknown): string[] {
  return splitCron(value).flatMap((text, index) => {
    const range = [MINUTE, HOUR, DAY, MONTH, WEEKDAY][index] as FieldRange;
    const items = text.split(",");
    return items.flatMap((item) => whyMisleading(item, range, items.length === 1) ?? []);
  });
}

function whyMisleading(item: string, range: FieldRange, isAlone: boolean): string | undefined {
  const step = Number(/\/(\d+)$/.exec(item)?.[1] ?? 1);
  if (step === 1) return undefined;
  const values = expandItem(item, range);
  if (range === WEEKDAY) {
    if (item === "*/7" || (values.length > 1 && item.includes("-"))) return undefined;
    const days = listWords(values.map((weekday) => WEEKDAYS[weekday % 7] as string));
    return `${quote(item.toUpperCase())} means every ${days}: a step counts days within one week, not weeks. ${range.hintFor(step)}`;
  }
  const subject = `In the ${range.name} field, ${quote(item)}`;
  const size = range.max - range.min + 1;
  if (values.length === 1 && !item.startsWith("*"))
    return `${subject} means just ${values[0]}: its step leads past the end. Remove the step, or list the values. ${range.hintFor(step)}`;
  const spansField = /^\w+\/|^\*/.test(item) || item.startsWith(`${range.min}-${range.max}/`);
  const goesRound = isAlone && spansField && (values[0] as number) - range.min < step;
  if (!goesRound || (range !== DAY && size % step === 0)) return undefined;
  const listed = listWords(values.length > 5 ? [...values.slice(0, 3).map(String), "so on"] : values.map(String));
  return `${subject} means ${listed}, and starts again with each ${range.within}. ${range.hintFor(step)}`;
}

function isAnyDay(text: string): boolean {
  return text === "*" || text === "?";
}

function readDays(items: string[]): Cron["days"] {
  const dates = items.filter((item) => item !== "l" && !item.endsWith("w"));
  const nearest = [...new Set(items.filter((item) => item.endsWith("w")).map(readNearest))];
  return { dates: readValues(dates, DAY), last: items.includes("l"), ...(nearest.length > 0 && { nearest }) };
}

function readNearest(item: string): Nth {
  if (item === "lw") return "last";
  if (/^\d+w$/.test(item)) return readValue(item.slice(0, -1), DAY);
  throw invalid('"W" takes one day before it. Write "15W" for the weekday nearest the 15th, or "LW" for the last.');
}

function readWeekdays(items: string[]): Cron["weekdays"] {
  const plain: string[] = [];
  const nths: NthWeekday[] = [];
  for (const item of items) {
    if (item === "l") throw invalid('"L" needs a weekday before it, as in "5L" for the last Friday of the month.');
    const [, weekday, nth] = /^(\w+)(?:#(.*)|l)$/.exec(item) ?? [];
    if (weekday === undefined) plain.push(item);
    else nths.push({ weekday: readValue(weekday, WEEKDAY) % 7, nth: readNth(nth) });
  }
  return { every: sortedSet(readValues(plain, WEEKDAY).map((weekday) => weekday % 7)), nths };
}

function readNth(text: string | undefined): Nth {
  if (text === undefined) return "last";
  if (/^[1-5]$/.test(text)) return Number(text);
  throw invalid(`"#" takes 1 to 5, not ${quote(text)}. Write "MON#2" for the second Monday, or "1L" for the last.`);
}

function readValues(items: string[], range: FieldRange): number[] {
  return sortedSet(items.flatMap((item) => expandItem(item, range)));
}

function expandItem(item: string, range: FieldRange): number[] {
  if (item === "") throw invalid("a comma has no value beside it. Remove the comma.");
  const [, star, first, last, stepText] = /^(?:(\*)|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item) ?? [];
  if (star === undefined && first === undefined) {
    throw invalid(`${quote(item)} cannot be read. Use *, a value, a range such as 1-5, or a step such as */5.`);
  }
  const highest = range === WEEKDAY ? SATURDAY : range.max;
  let from = first === undefined ? range.min : readValue(first, range);
  let to = star !== undefined || stepText !== undefined ? Math.max(highest, from) : from;
  if (last !== undefined) to = readValue(last, range);
  if (range === WEEKDAY && from > to) {
    // Sunday both ends and begins a week.
    if (from === 7) from = 0;
    else if (to === 0) to = 7;
  }
  const size = highest - range.min + 1;
  const step = readStep(stepText, size, range);
  if (from > to) {
    // The step carries on over the end of the field, so the second range may start late, or be empty.
    const resumed = from + Math.ceil((highest + 1 - from) / step) * step - size;
    const suffix = step > 1 ? `/${step}` : "";
    const ranges = [`${from}-${highest}${suffix}`, ...(resumed > to ? [] : [`${resumed}-${to}${suffix}`])];
    const how = ranges.length > 1 ? "two ranges" : "one range";
    throw invalid(`${quote(item)} runs backwards. Write it as ${how}: "${ranges.join(",")}".`);
  }
  return Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);
}

function readStep(text: string | undefined, largest: number, range: FieldRange): number {
  const step = Number(text ?? 1);
  if (step >= 1 && step <= largest) return step;
  const why = step === 0 ? "would never move on" : "is longer than the field, and a step cannot carry into the next";
  const other = step === 0 ? "" : ` ${range.hintFor(step)}`;
  throw invalid(`a step of ${text} ${why}. Use a step from 1 to ${largest}.${other}`);
}

function readValue(text: string, { min, max, names = [] }: FieldRange): number {
  const named = indexOfName(names, text);
  if (named >= 0) return named + min;
  const isNumber = /^\d+$/.test(text);
  if (isNumber && Number(text) >= min && Number(text) <= max) return Number(text);
  const byName = names[1] === undefined ? "" : `, or a name such as ${names[1].slice(0, 3).toUpperCase()}`;
  throw invalid(`${quote(text)} is ${isNumber ? "out of range" : "not a value"}. Use ${min} to ${max}${byName}.`);
}

function sortedSet(values: number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

function invalid(message: string): InvalidValue {
  return new InvalidValue("invalid_cron", message);
}
