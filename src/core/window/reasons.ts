// Why a window moved a time.
import { calendarDay, pad, startOfDay, WEEKDAYS } from "../time/calendar.ts";
import { dayInWords } from "../time/date.ts";
import { wallTimeInWords } from "../time/format.ts";
import { DAY, HOUR, type Instant, MINUTE, type WallTime } from "../time/units.ts";
import { listWords } from "../wording.ts";
import { type Hours, opensOn, type Window } from "./window.ts";

const MOST_DAYS_NAMED = 4;

/** As in "09:00 to 17:00". */
export function hoursInWords({ opensMs, closesMs }: Omit<Hours, "weekdays">): string {
  const write = (ms: number): string => `${pad(Math.floor(ms / HOUR))}:${pad((ms % HOUR) / MINUTE)}`;
  return `${write(opensMs)} to ${write(closesMs > DAY ? closesMs - DAY : closesMs)}`;
}

/** For a time outside the window, and the time inside it that takes its place. */
export function whyMoved(window: Window, outside: Instant, inside: Instant): string {
  const { zone } = window;
  const [from, to] = [zone.wallTimeAt(outside), zone.wallTimeAt(inside)];
  const closed = closedDays(window, Math.min(from, to), Math.max(from, to));
  const isLong = closed.length > MOST_DAYS_NAMED;
  const named = (isLong ? closed.slice(0, MOST_DAYS_NAMED - 1) : closed).map((date) => whyClosed(window, date));
  const others = isLong ? [`${closed.length - named.length} more days are closed`] : [];
  const days = closed.length > 0 ? ` ${listWords([...named, ...others])}.` : "";
  const moved = `moved ${inside < outside ? "back " : ""}to ${wallTimeInWords(to)}`;
  return `${outsideInWords(window, from)}: ${moved}.${days}`;
}

/** For a time outside the window. */
export function whyOutside(window: Window, outside: Instant): string {
  const time = window.zone.wallTimeAt(outside);
  const days = closedDays(window, time, time).map((date) => ` ${whyClosed(window, date)}.`);
  return `${outsideInWords(window, time)}.${days.join("")}`;
}

function outsideInWords(window: Window, time: WallTime): string {
  const hours = window.closesMs - window.opensMs < DAY ? `${hoursInWords(window)}, ` : "";
  return `${wallTimeInWords(time)} is outside the window (${hours}${window.zone.name})`;
}

/** The days whose hours touch the time between two wall times, and on which the window stays shut. */
function closedDays(window: Window, low: WallTime, high: WallTime): WallTime[] {
  const { opensMs, closesMs } = window;
  const dates: WallTime[] = [];
  for (let date = startOfDay(low) - DAY; date + opensMs <= high; date += DAY) {
    if (date + closesMs > low && !opensOn(window, date)) dates.push(date);
  }
  return dates;
}

function whyClosed({ daysOff }: Window, date: WallTime): string {
  return daysOff?.has(date) ? daysOff.why(date) : `${dayInWords(date)} is a ${WEEKDAYS[calendarDay(date).weekday]}`;
}
