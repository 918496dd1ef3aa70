import cronstrue from "cronstrue";
import { WEEKDAYS } from "../time/calendar.ts";
import { listWords } from "../wording.ts";
import type { Cron } from "./cron.ts";
import { nthInWords } from "./presets.ts";

const STYLE = { use24HourTimeFormat: true };

/**
 * A cron expression in words. The library words the time of day. It reads the day fields by other
 * rules than ours ("and" where either is enough, and no lists with L or #), so they are worded here.
 */
export function describeCron(cron: Cron): string {
  const time = cronstrue
    .toString(`${toField(cron.minutes, 60)} ${toField(cron.hours, 24)} * * *`, STYLE)
    .replace(/, at (?=\d\d:)/, ", in the hours of ");
  const days = [describeDates(cron), describeWeekdays(cron)].filter(Boolean).join(" or ");
  const months =
    cron.months.length === 12 ? "" : cronstrue.toString(`* * * ${toRanges(cron.months).join(",")} *`, STYLE);
  const everyDay = time.startsWith("At ") && cron.hours.length < 24 ? "every day" : "";
  return [time, days || everyDay, months.replace(/^Every minute, /, "")].filter(Boolean).join(", ");
}

function describeDates({ days }: Cron): string {
  if (days === null) return "";
  const numbered = `${days.dates.length > 1 ? "days" : "day"} ${listWords(spans(days.dates, String))}`;
  const nearest = (days.nearest ?? []).map((day) =>
    day === "last" ? "the last weekday" : `the weekday nearest day ${day}`,
  );
  const dates = [...(days.dates.length > 0 ? [numbered] : []), ...(days.last ? ["the last day"] : []), ...nearest];
  return `on ${listWords(dates)} of the month`;
}

function describeWeekdays({ weekdays }: Cron): string {
  if (weekdays === null) return "";
  const name = (weekday: number): string => WEEKDAYS[weekday % 7] as string;
  const mondayFirst = weekdays.every.map((weekday) => weekday || 7).sort();
  const nths = weekdays.nths.map((each) => `the ${nthInWords(each)}`);
  return `on ${listWords([...spans(mondayFirst, name), ...nths])}${nths.length > 0 ? " of the month" : ""}`;
}

/** Writes a field anew, since the library calls a step of 45 "every 45 minutes", though it means :00 and :45. */
export function toField(values: number[], size: number): string {
  if (values.length === size) return "*";
  const [first = 0, second = first] = values;
  const step = second - first;
  if (step > 1 && values.every((value, index) => value === first + index * step)) {
    const goesRound = values.length * step === size;
    if (goesRound && first === 0) return `*/${step}`;
    if (values.length > 3) return goesRound ? `${first}/${step}` : `${first}-${values.at(-1)}/${step}`;
  }
  return toRanges(values).join(",");
}

export function toRanges(values: number[]): string[] {
  return spans(values, String, "-");
}

/** Writes sorted values, with three or more in a row as one span. */
function spans(values: number[], write: (value: number) => string, joiner = " to "): string[] {
  const rows: number[][] = [];
  for (const value of values) {
    const row = rows.at(-1);
    if (row?.at(-1) === value - 1) row.push(value);
    else rows.push([value]);
  }
  return rows.flatMap((row) => {
    const written = row.map(write);
    return row.length > 2 ? [written[0] + joiner + written.at(-1)] : written;
  });
}
