// A delay's window, searched by trying every half hour. All windows and zones in use keep to that grid.
import { DAY, MINUTE } from "../../../src/core/time/units.ts";
import { clockOf, isExcepted, minuteOf, weekdayOf } from "./days.ts";

const GRID_MS = 30 * MINUTE;

export class Window {
  #written;
  #calendar;
  #clock;

  constructor(written, calendar) {
    this.#written = written;
    this.#calendar = calendar;
    this.#clock = clockOf(written.timezone);
  }

  firstFrom(instant) {
    let at = instant;
    while (!this.has(at)) at = (Math.floor(at / GRID_MS) + 1) * GRID_MS;
    return at;
  }

  lastMinuteBy(instant) {
    let at = instant;
    while (!this.has(at)) at = Math.floor(at / GRID_MS) * GRID_MS - MINUTE;
    return at;
  }

  has(instant) {
    const { from, to, weekdays, except } = this.#written;
    const wall = this.#clock(instant);
    const minute = (wall % DAY) / MINUTE;
    const [hasOpened, hasClosed] = [minute >= minuteOf(from), minute >= minuteOf(to)];
    if (!(from < to ? hasOpened && !hasClosed : hasOpened || !hasClosed)) return false;
    const openedOn = Math.floor(wall / DAY) - (hasOpened ? 0 : 1);
    return (weekdays?.includes(weekdayOf(openedOn)) ?? true) && !isExcepted(openedOn, except, this.#calendar);
  }
}
