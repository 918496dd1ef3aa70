import { InvalidValue } from "../problem.ts";
import { calendarDay, WEEKDAYS } from "../time/calendar.ts";
import { dayInWords } from "../time/date.ts";
import type { WallTime } from "../time/units.ts";
import { quote } from "../wording.ts";
import { type Almanac, whyNoCalendar } from "./almanac.ts";
import type { Exceptions } from "./exceptions.ts";

/** The local days that some exceptions remove. A region or calendar that the almanac lacks removes none. */
export class DaysOff {
  readonly exceptions: Exceptions;
  readonly #almanac: Almanac;
  readonly #dates: Set<WallTime>;
  readonly #regions: string[];

  constructor(exceptions: Exceptions, almanac: Almanac) {
    this.exceptions = exceptions;
    this.#almanac = almanac;
    this.#dates = new Set(exceptions.dates);
    this.#regions = exceptions.regions.filter((code) => almanac.holidays?.regions.has(code));
  }

  /** For what really runs, where a missing source must not pass for an empty one. */
  static complete(exceptions: Exceptions, almanac: Almanac): DaysOff {
    const calendar = exceptions.calendars.find((name) => !almanac.calendars?.has(name));
    if (calendar !== undefined) throw new InvalidValue("unknown_calendar", whyNoCalendar(calendar, almanac));
    const region = exceptions.regions.find((code) => !almanac.holidays?.regions.has(code));
    if (region !== undefined)
      throw new InvalidValue("invalid_field", `No public holidays are known for ${quote(region)}.`);
    return new DaysOff(exceptions, almanac);
  }

  /** Holidays come last, since a year of them takes time to work out. */
  has(date: WallTime): boolean {
    return (
      this.exceptions.weekdays.includes(calendarDay(date).weekday) ||
      this.#dates.has(date) ||
      this.#calendarWith(date) !== undefined ||
      this.#regions.some((code) => this.#almanac.holidays?.has(code, date))
    );
  }

  /** The most telling reason for a day that it has, as in "25 December is Christmas Day". */
  why(date: WallTime): string {
    return `${dayInWords(date)} is ${this.#holidayOn(date) ?? this.#listingOf(date) ?? this.#writtenReason(date)}`;
  }

  #holidayOn(date: WallTime): string | undefined {
    for (const code of this.#regions) {
      const name = this.#almanac.holidays?.nameOf(code, date);
      if (name !== undefined) return name;
    }
    return undefined;
  }

  #calendarWith(date: WallTime): string | undefined {
    return this.exceptions.calendars.find((name) => this.#almanac.calendars?.get(name)?.has(date));
  }

  #listingOf(date: WallTime): string | undefined {
    const calendar = this.#calendarWith(date);
    if (calendar === undefined) return undefined;
    const name = this.#almanac.calendars?.get(calendar)?.get(date);
    return `in the calendar ${quote(calendar)}${name ? ` (${name})` : ""}`;
  }

  #writtenReason(date: WallTime): string {
    return this.#dates.has(date) ? "an excepted date" : `a ${WEEKDAYS[calendarDay(date).weekday]}`;
  }
}
