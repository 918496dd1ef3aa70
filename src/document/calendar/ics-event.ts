// The days of one event.
import type ICAL from "ical.js";
import { calendarDay, midnightOf, startOfDay } from "../../core/time/calendar.ts";
import { DAY, MINUTE, SECOND, type WallTime } from "../../core/time/units.ts";
import { type Component, readTime, rulesOf, textOf, timesOf, type WrittenTime } from "./ics-file.ts";
import { dayStartingAt, lastDayAt, type Offsets, type Zones } from "./ics-zones.ts";
import { CalendarFault } from "./reading.ts";
import { type Effort, repeatsOf } from "./repeats.ts";
import type { Rule } from "./rule.ts";

export class IcsEvent {
  /** The first day. */
  readonly first: WallTime;
  /** Of whole days. Undefined for an event with a time of day. */
  readonly lengthMs: number | undefined;
  readonly #component: Component;
  readonly #zones: Zones;
  readonly #start: WrittenTime;
  readonly #zone: Offsets | undefined;

  constructor(component: Component, zones: Zones) {
    const [start] = timesOf(component, "dtstart");
    if (start === undefined) throw new CalendarFault("It has no start. Add DTSTART.");
    this.#component = component;
    this.#zones = zones;
    this.#start = start;
    this.#zone = this.#findZone();

    const from = zones.wallTimeOf(start, this.#zone);
    const [end] = timesOf(component, "dtend");
    const to = end ? zones.wallTimeOf(end, this.#zone) : from + durationOf(component);
    if (to < from) throw new CalendarFault("It ends before it starts. Swap DTSTART and DTEND.");
    const isAllDay =
      start.isDate ||
      textOf(component, "x-microsoft-cdo-alldayevent").toUpperCase() === "TRUE" ||
      (from % DAY === 0 && to > from && Math.abs(dayStartingAt(to) - to) <= MINUTE);
    // Outlook can write a local midnight in UTC.
    this.first = dayStartingAt(from);
    this.lengthMs = isAllDay ? Math.max(DAY, dayStartingAt(to) - this.first) : undefined;
  }

  #findZone(): Offsets | undefined {
    const { wall, isDate, isUtc, tzid } = this.#start;
    const { ofCalendar } = this.#zones;
    if (isDate) return ofCalendar;
    if (!isUtc) return tzid === undefined ? ofCalendar : this.#zones.named(tzid);
    if (wall % DAY === 0) return () => 0;
    return this.#zones.wallTimeOf(this.#start, ofCalendar) % DAY === 0 ? ofCalendar : undefined;
  }

  /** The day of the repeat that an EXDATE, an RDATE or a RECURRENCE-ID names. */
  dayOf(time: WrittenTime): WallTime {
    if (this.#start.isDate && (!time.isUtc || time.wall % DAY === 0)) return startOfDay(time.wall);
    return dayStartingAt(this.#zones.wallTimeOf(time, this.#zone));
  }

  /** The first day of each repeat. `isCut` tells that a rule goes on after `lastYear`. */
  starts(lastYear: number, effort: Effort): { days: WallTime[]; isCut: boolean } {
    const horizon = midnightOf(Math.max(lastYear, calendarDay(this.first).year), 12, 31);
    const listed = (name: string): WallTime[] => timesOf(this.#component, name).map((time) => this.dayOf(time));
    const follow = (rule: Rule, days: Set<WallTime>): { days: WallTime[]; isCut: boolean } => {
      const last = rule.until === undefined ? Infinity : this.#lastDay(readTime(rule.until, "until"));
      for (const day of repeatsOf(rule, this.first, Math.min(last, horizon), effort)) {
        if (days.size === rule.count) break;
        effort.find(1);
        days.add(day);
      }
      return { days: [...days], isCut: days.size !== rule.count && last > horizon };
    };
    // The start counts as the first repeat, even where the rule would not give it.
    const repeats = rulesOf(this.#component, "rrule").map((rule) => follow(rule, new Set([this.first])));
    const exceptions = rulesOf(this.#component, "exrule").flatMap((rule) => follow(rule, new Set()).days);
    const excepted = new Set([...exceptions, ...listed("exdate")]);
    const days = new Set([this.first, ...repeats.flatMap((each) => each.days), ...listed("rdate")]);
    return { days: [...days].filter((day) => !excepted.has(day)), isCut: repeats.some(({ isCut }) => isCut) };
  }

  #lastDay(until: WrittenTime): WallTime {
    if (!until.isUtc) return startOfDay(until.wall);
    // A date has no zone, and many programs just add a day's first or last second to it.
    const isPadded = this.#start.isDate && (until.wall % DAY === 0 || (until.wall + SECOND) % DAY === 0);
    if (isPadded || this.#zone === undefined) return lastDayAt(until.wall);
    const lead = this.first - this.#zones.wallTimeOf(this.#start, this.#zone);
    return startOfDay(this.#zones.wallTimeOf(until, this.#zone) + lead);
  }
}

function durationOf(component: Component): number {
  if (textOf(component, "duration") === "") return 0;
  return (component.getFirstPropertyValue("duration") as InstanceType<typeof ICAL.Duration>).toSeconds() * SECOND;
}
