import { calendarDay, WEEKDAYS } from "../../../src/core/time/calendar.ts";
import { dayInWords } from "../../../src/core/time/date.ts";

/** As in "Fri 24 December 2027". */
export function dateInWords(date: string): string {
  const wall = Date.parse(date);
  const { weekday, year } = calendarDay(wall);
  return `${WEEKDAYS[weekday]?.slice(0, 3)} ${dayInWords(wall)} ${year}`;
}
