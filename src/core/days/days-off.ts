import { InvalidValue } from "../problem.ts";
import { calendarDay, WEEKDAYS } from "../time/calendar.ts";
import { dayInWords } from "../time/date.ts";
import type { WallTime } from "../time/units.ts";
import { quote } from "../wording.ts";
import { type DayLists, NO_DAY_LISTS, whyNoCalendar } from "./day-lists.ts";
import type { Exceptions } from "./exceptions.ts";

/** The local days that some exceptions remove. A region or calendar that the lists lack removes none. */
export class DaysOff {
  readonly exceptions: Exceptions;
  readonly #dayLists: DayLists;
  readonly #dates: Set<WallTime>;
  readonly #regions: string[];

  constructor(exceptions: Exceptions, dayLists: DayLists) {
    this.exceptions = exceptions;
    this.#dayLists = dayLists;
    this.#dates = new Set(exceptions.dates);
    this.#regions = exceptions.regions.filter((code) => dayLists.holidays?.regions.has(code));
  }

  /** For what really runs, where a missing source must not pass for an empty one. */
  static complete(exceptions: Exceptions, dayLists: DayLists): DaysOff {
    const calendar = exceptions.calendars.find((name) => !dayLists.calendars?.has(name));
    if (calendar !== undefined) throw new InvalidValue("unknown_calendar", whyNoCalendar(calendar, dayLists));
    const region = exceptions.regions.find((code) => !dayLists.holidays?.regions.has(code));
    if (region !== undefined)
      throw new InvalidValue("invalid_field", `No public holidays are known for ${quote(region)}.`);
    return new DaysOff(exceptions, dayLists);
  }

  withoutCalendars(): DaysOff {
    return new DaysOff({ ...this.exceptions, calendars: [] }, this.#dayLists);
  }

  onlyWeekdays(): DaysOff {
    return new DaysOff({ ...this.exceptions, dates: [] }, NO_DAY_LISTS);
  }

  withDates(dates: WallTime[]): DaysOff {
    return new DaysOff({ ...this.exceptions, dates: [...this.exceptions.dates, ...dates] }, this.#dayLists);
  }

  /** Holidays come last, since a year of them takes time to work out. */
  has(date: WallTime): boolean {
    return (
      this.exceptions.weekdays.includes(calendarDay(date).weekday) ||
      this.#dates.has(date) ||
      this.#calendarWith(date) !== undefined ||
      this.#regions.some((code) => this.#dayLists.holidays?.has(code, date))
    );
  }

  /** The most telling reason for a day that it has, as in "25 December is Christmas Day". */
  why(date: WallTime): string {
    return `${dayInWords(date)} is ${this.#holidayOn(date) ?? this.#listingOf(date) ?? this.#writtenReason(date)}`;
  }

  #holidayOn(date: WallTime): string | undefined {
    for (const code of this.#regions) {
      const name = this.#dayLists.holidays?.nameOf(code, date);
      if (name !== undefined) return name;
    }
    return undefined;
  }

  #calendarWith(date: WallTime): string | undefined {
    return this.exceptions.calendars.find((name) => this.#dayLists.calendars?.get(name)?.has(date));
  }

  #listingOf(date: WallTime): string | undefined {
    const calendar = this.#calendarWith(date);
    if (calendar === undefined) return undefined;
    const name = this.#dayLists.calendars?.get(calendar)?.get(date);
    return `in the calendar ${quote(calendar)}${name ? ` (${name})` : ""}`;
  }

  #writtenReason(date: WallTime): string {
    return this.#dates.has(date) ? "an excepted date" : `a ${WEEKDAYS[calendarDay(date).weekday]}`;
  }
}
