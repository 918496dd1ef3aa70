import { DAY, type WallTime } from "./units.ts";

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
export const MONTHS = [
  "January",
  "February",
  "March",
  "April",
  "May",
  "June",
  "July",
  "August",
  "September",
  "October",
  "November",
  "December",
];

/** `month` counts from 1 and `weekday` from Sunday as 0. */
export interface CalendarDay {
  year: number;
  month: number;
  day: number;
  weekday: number;
}

export function calendarDay(wall: WallTime): CalendarDay {
  const date = new Date(wall);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    weekday: date.getUTCDay(),
  };
}

/** A month or day past its end rolls over. Unlike `Date.UTC`, this takes years below 100 as written. */
export function midnightOf(year: number, month: number, day: number): WallTime {
  return new Date(0).setUTCFullYear(year, month - 1, day);
}

export function startOfDay(wall: WallTime): WallTime {
  return Math.floor(wall / DAY) * DAY;
}

export function isWeekend(weekday: number): boolean {
  return weekday === 0 || weekday === 6;
}

export function daysInMonth(year: number, month: number): number {
  return (midnightOf(year, month + 1, 1) - midnightOf(year, month, 1)) / DAY;
}

/** Finds a full or three-letter name in any letter case, and gives -1 for anything else. */
export function indexOfName(names: readonly string[], text: string): number {
  const wanted = text.toLowerCase();
  return names.findIndex((name) => [name.toLowerCase(), name.slice(0, 3).toLowerCase()].includes(wanted));
}

export function pad(value: number, digits = 2): string {
  return String(value).padStart(digits, "0");
}
