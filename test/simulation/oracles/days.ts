// Local days, counted from 1970, and which of them an `except` removes.
import moment from "moment-timezone";
import { DAY, MINUTE } from "../../../src/core/time/units.ts";
import { dateOf, WEEKDAYS } from "../schedules.ts";

/** As far as a clock that is years ahead can get. */
const EASTERS = `2026-04-05 2027-03-28 2028-04-16 2029-04-01 2030-04-21 2031-04-13 2032-03-28 2033-04-17 2034-04-09
  2035-03-25 2036-04-13 2037-04-05 2038-04-25 2039-04-10 2040-04-01`.split(/\s+/);
/** Germany's national holidays, by the law and not by the library. */
const FIXED_HOLIDAYS = ["01-01", "05-01", "10-03", "12-25", "12-26"];
const MOVING_HOLIDAYS = new Set(
  EASTERS.flatMap((date) => [-2, 1, 39, 50].map((days) => Date.parse(date) / DAY + days)),
);

export const weekdayOf = (day) => WEEKDAYS[(day + 4) % 7];
export const minuteOf = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** Gives a function from an instant to what the zone's clock shows. */
export function clockOf(timezone) {
  const zone = moment.tz.zone(timezone);
  return (instant) => instant - zone.utcOffset(instant) * MINUTE;
}

export function isExcepted(day, except, calendar) {
  if (except === undefined) return false;
  const date = dateOf(day * DAY);
  return Boolean(
    except.weekdays?.includes(weekdayOf(day)) ||
      except.dates?.includes(date) ||
      (except.calendar && calendar.includes(date)) ||
      (except.holidays && (MOVING_HOLIDAYS.has(day) || FIXED_HOLIDAYS.includes(date.slice(5)))),
  );
}
