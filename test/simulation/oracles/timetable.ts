// A schedule's occurrences, worked out day by day from the zone data alone.
import moment from "moment-timezone";
import { DAY, MINUTE } from "../../../src/core/time/units.ts";
import { WEEKDAYS } from "../schedules.ts";

export const minuteOf = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

export class Timetable {
  #trigger;
  #zone;
  #days = new Map();

  constructor(trigger) {
    this.#trigger = trigger;
    this.#zone = moment.tz.zone(trigger.timezone);
  }

  /** The first occurrence at or after an instant. */
  from(instant) {
    for (let day = Math.floor(instant / DAY) - 1; ; day++) {
      if (!this.#days.has(day)) this.#days.set(day, this.#occurrencesOn(day));
      const found = this.#days.get(day).find((at) => at >= instant);
      if (found !== undefined) return found;
    }
  }

  /** `day` counts local days from 1970. */
  #occurrencesOn(day) {
    const { repeat, minute, at, weekdays } = this.#trigger;
    if (weekdays && !weekdays.includes(WEEKDAYS[new Date(day * DAY).getUTCDay()])) return [];
    const isDay = { last: new Date((day + 1) * DAY).getUTCDate() === 1, [new Date(day * DAY).getUTCDate()]: true };
    if (repeat === "month" && !isDay[this.#trigger.day]) return [];
    const minutes = {
      minute: () => Array.from({ length: 24 * 60 }, (_, index) => index),
      hour: () => Array.from({ length: 24 }, (_, hour) => hour * 60 + minute),
    }[repeat]?.() ?? [minuteOf(at)];
    const westMs = (instant) => this.#zone.utcOffset(instant) * MINUTE;
    const [before, after] = [westMs((day - 1) * DAY), westMs((day + 2) * DAY)];
    const walls = minutes.map((each) => day * DAY + each * MINUTE);
    if (before === after) return walls.map((wall) => wall + before);
    const readingsOf = (wall) => [wall + before, wall + after].filter((instant) => instant - westMs(instant) === wall);
    return walls.flatMap(readingsOf).sort((one, other) => one - other);
  }
}
