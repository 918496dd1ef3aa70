import { jitterShareOf } from "../../../src/core/schedule/jitter.ts";
import { DAY, MINUTE } from "../../../src/core/time/units.ts";
import { msOf } from "../definitions.ts";
import { clockOf, isExcepted, minuteOf, weekdayOf } from "./days.ts";

const NEVER = Number.POSITIVE_INFINITY;

/** A schedule's occurrences, worked out day by day from the zone data alone. */
export class Timetable {
  #name;
  #trigger;
  #calendar;
  #days = new Map();

  constructor({ name, trigger }, calendar) {
    this.#name = name;
    this.#trigger = trigger;
    this.#calendar = calendar;
  }

  /** The first occurrence at or after an instant. */
  from(instant) {
    const { starts_at, ends_at } = this.#trigger;
    const earliest = Math.max(instant, starts_at ? Date.parse(starts_at) : 0);
    if (earliest === NEVER) return NEVER;
    const latest = ends_at ? Date.parse(ends_at) : NEVER;
    for (let day = Math.floor(earliest / DAY) - 1; (day - 1) * DAY < latest; day++) {
      if (!this.#days.has(day)) this.#days.set(day, this.#occurrencesOn(day));
      const found = this.#days.get(day).find((at) => at >= earliest);
      if (found !== undefined) return found <= latest ? found : NEVER;
    }
    return NEVER;
  }

  /** Which share of the jitter a name takes is the product's free choice. */
  startOf(at) {
    const { jitter } = this.#trigger;
    if (jitter === undefined || at === NEVER) return at;
    return at + Math.floor(jitterShareOf(this.#name) * Math.min(msOf(jitter), this.from(at + 1) - at));
  }

  firstDayOn(day) {
    return this.#isOff(day) ? this.firstDayOn(day + 1) : day;
  }

  #isOff(day) {
    return isExcepted(day, this.#trigger.except, this.#calendar);
  }

  #matches(day) {
    const { repeat, every, at, starts_at, timezone } = this.#trigger;
    if (!this.#fitsPattern(day)) return false;
    if (every === undefined || repeat === "interval") return true;
    const start = clockOf(timezone)(Date.parse(starts_at));
    let first = Math.floor(start / DAY);
    while (!this.#fitsPattern(first) || first * DAY + minuteOf(at) * MINUTE < start) first++;
    // Day 4 was a Monday.
    const periodOf = (each) => (repeat === "day" ? each : Math.floor((each - 4) / 7));
    const periods = periodOf(day) - periodOf(first);
    return periods >= 0 && periods % every === 0;
  }

  #intervalOn(day) {
    const { every, starts_at, timezone } = this.#trigger;
    const [everyMs, anchor, clock] = [msOf(every), starts_at ? Date.parse(starts_at) : 0, clockOf(timezone)];
    const found = [];
    for (
      let count = Math.ceil(((day - 1) * DAY - anchor) / everyMs);
      anchor + count * everyMs < (day + 2) * DAY;
      count++
    )
      if (Math.floor(clock(anchor + count * everyMs) / DAY) === day) found.push(anchor + count * everyMs);
    return found;
  }

  #fitsPattern(day) {
    const { repeat, weekdays, day: wanted } = this.#trigger;
    if (repeat === "week") return weekdays.includes(weekdayOf(day));
    const dayOfMonth = (each) => new Date(each * DAY).getUTCDate();
    return repeat !== "month" || (wanted === "last" ? dayOfMonth(day + 1) === 1 : dayOfMonth(day) === wanted);
  }

  #isOwed(day) {
    const postpones = this.#trigger.except?.then === "postpone";
    return this.#matches(day) || (postpones && this.#isOff(day - 1) && this.#isOwed(day - 1));
  }

  #occurrencesOn(day) {
    if (!this.#isOwed(day) || this.#isOff(day)) return [];
    const { repeat, minute, at, timezone, dst } = this.#trigger;
    if (repeat === "interval") return this.#intervalOn(day);
    const minutes = {
      minute: () => Array.from({ length: 24 * 60 }, (_, index) => index),
      hour: () => Array.from({ length: 24 }, (_, hour) => hour * 60 + minute),
    }[repeat]?.() ?? [minuteOf(at)];
    const walls = minutes.map((each) => day * DAY + each * MINUTE);
    const clock = clockOf(timezone);
    const [before, after] = [(day - 1) * DAY, (day + 2) * DAY].map((instant) => clock(instant) - instant);
    if (before === after) return walls.map((wall) => wall - before);

    const instantsOf = (wall) => {
      const readings = [wall - before, wall - after].filter((instant) => clock(instant) === wall);
      if (readings.length > 0 || dst?.skipped !== "shift") return readings.slice(0, dst?.repeated === "once" ? 1 : 2);
      let endOfGap = wall - after;
      while (clock(endOfGap) < wall) endOfGap += MINUTE;
      return endOfGap;
    };
    return walls.flatMap(instantsOf).sort((one, other) => one - other);
  }
}
