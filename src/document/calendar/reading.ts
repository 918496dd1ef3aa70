import { type ListedDay, tidyDayName } from "../../core/days/calendar.ts";
import type { Question } from "../../core/days/file-choices.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { InvalidValue } from "../../core/problem.ts";
import { formatDate } from "../../core/time/date.ts";
import { DAY, type WallTime } from "../../core/time/units.ts";
import { plural, shorten } from "../../core/wording.ts";

const END_OF_DATES = Date.UTC(10_000, 0, 1);

/** A calendar's file is refused whole, so that no import keeps only a part of it. */
export class CalendarFault extends InvalidValue {
  readonly line: number | undefined;

  constructor(message: string, line?: number, code = "invalid_calendar") {
    super(code, message);
    this.line = line;
  }
}

/** The file could be read in several ways, and the user can say which. */
export class OpenQuestion extends CalendarFault {
  readonly question: Question;

  constructor(code: string, message: string, question: Question, line?: number) {
    super(message, line, code);
    this.question = question;
  }
}

/** Gathers what a file holds. */
export class Reading {
  /** What was left out or cut short, for the reader to see. */
  readonly notes: string[] = [];
  /** How many were left out. */
  observances = 0;
  readonly #names = new Map<WallTime, string>();

  /** From the first day up to, and without, `end`. */
  add(first: WallTime, end: WallTime, name: string, line?: number): void {
    if (end > END_OF_DATES) throw new CalendarFault("It goes on after the year 9999. Correct its end.", line);
    const shown = shorten(tidyDayName(name), LIMITS.dayNameCharacters - 1);
    for (let date = first; date < end; date += DAY) {
      if (!this.#names.get(date)) this.#names.set(date, shown.normalize());
      if (this.#names.size > LIMITS.calendarDays) {
        const message = `The file has more than ${formatCount(LIMITS.calendarDays)} days. Check its end dates, or remove past years.`;
        throw new CalendarFault(message, line, "too_large");
      }
    }
  }

  noteTimedEvents(count: number): void {
    if (count > 0) this.notes.push(`Left out ${plural(count, "event")} with a time of day: only whole days count.`);
  }

  noteObservances(count: number): void {
    this.observances = count;
    if (count > 0) this.notes.push(`Left out ${plural(count, "observance")}: such a day is marked, but is no day off.`);
  }

  get days(): ListedDay[] {
    return [...this.#names].sort(([a], [b]) => a - b).map(([date, name]) => ({ date: formatDate(date), name }));
  }
}
