import { DAY } from "../../../src/core/time/units.ts";
import { Timetable } from "./timetable.ts";

/**
 * What an active schedule owes. A calendar edit leaves open, for a few days, where a postponed occurrence
 * lands: then what both calendars give is `sure`, and the schedule's time on any day that is left is `possible`.
 */
export class Plan {
  #definition;
  #unsureUntil = 0;

  constructor(definition, calendar, from) {
    this.#definition = definition;
    this.timetable = new Timetable(definition, calendar);
    this.sure = this.timetable;
    this.possible = this.timetable;
    /** All before it is decided, or came before the schedule was active. */
    this.from = from;
  }

  calendarChanged(calendar, now) {
    const { trigger } = this.#definition;
    if (!trigger.except?.calendar) return;
    const [old, oldSure] = [this.timetable, this.sure];
    // A day that is freed brings back no time that has passed.
    this.from = Math.max(this.from, Math.min(now, this.possible.from(this.from)));
    const timetable = new Timetable(this.#definition, calendar);
    Object.assign(this, { timetable, sure: timetable, possible: timetable });
    if (trigger.except.then !== "postpone" || !(trigger.every || ["week", "month"].includes(trigger.repeat))) return;

    const tomorrow = Math.floor(Math.max(now, this.from, this.#unsureUntil) / DAY) + 1;
    const until = (timetable.firstDayOn(old.firstDayOn(tomorrow)) + 2) * DAY;
    const daily = new Timetable({ trigger: { ...trigger, repeat: "day", every: undefined } }, calendar);
    this.#unsureUntil = until;
    this.possible = { from: (instant) => (daily.from(instant) < until ? daily : timetable).from(instant) };
    this.sure = {
      from(instant) {
        let at = timetable.from(instant);
        while (at < until && oldSure.from(at) !== at) at = timetable.from(at + 1);
        return at;
      },
    };
  }
}
