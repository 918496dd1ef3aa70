// A file may give a day in UTC, or in another zone than its event's. These turn it into the event's own day.
import { calendarDay, midnightOf, startOfDay } from "../../core/time/calendar.ts";
import { DAY, HOUR, type Instant, MINUTE, SECOND, type WallTime } from "../../core/time/units.ts";
import { findZone, zoneNames } from "../../core/time/zone.ts";
import { type Component, readTime, rulesOf, textOf, timesOf, type WrittenTime } from "./ics-file.ts";
import { type Effort, repeatsOf } from "./repeats.ts";

/** How far a zone's clock is ahead of UTC. */
export type Offsets = (instant: Instant) => number;

/** Beyond New Zealand's summer time. No one lives 11 hours behind UTC but on a few islands. */
const FURTHEST_AHEAD = 13 * HOUR + 45 * MINUTE;

export class Zones {
  readonly #defined: Map<string, Component>;
  readonly #effort: Effort;
  readonly #found = new Map<string, Offsets | undefined>();
  /** What Google and Apple name as the zone of the whole calendar. */
  readonly ofCalendar: Offsets | undefined;

  constructor(calendar: Component, effort: Effort) {
    this.#defined = new Map(calendar.getAllSubcomponents("vtimezone").map((zone) => [textOf(zone, "tzid"), zone]));
    this.#effort = effort;
    this.ofCalendar = this.named(textOf(calendar, "x-wr-timezone") || undefined);
  }

  /** An IANA name goes by Belfry's own data. Outlook's names have their rules in the file. */
  named(tzid: string | undefined): Offsets | undefined {
    if (tzid === undefined) return undefined;
    if (!this.#found.has(tzid)) this.#found.set(tzid, shippedZone(tzid) ?? this.#definedZone(tzid));
    return this.#found.get(tzid);
  }

  /** The time on the zone's clock, if both zones are known, and otherwise as it is written. */
  wallTimeOf({ wall, isDate, isUtc, tzid }: WrittenTime, zone: Offsets | undefined): WallTime {
    const own = isUtc ? () => 0 : this.named(tzid);
    if (isDate || !own || !zone || own === zone) return wall;
    const instant = wall - own(wall - own(wall));
    return instant + zone(instant);
  }

  #definedZone(tzid: string): Offsets | undefined {
    const parts = this.#defined.get(tzid)?.getAllSubcomponents() ?? [];
    if (parts.length === 0) return undefined;
    const byYear = new Map<number, Change[]>();
    return (instant) => {
      const { year } = calendarDay(instant);
      const changes =
        byYear.get(year) ?? parts.flatMap((part) => changesOf(part, year, this.#effort)).sort((a, b) => a.at - b.at);
      byYear.set(year, changes);
      this.#effort.search(changes.length);
      return changes.findLast(({ at }) => at <= instant)?.to ?? changes[0]?.from ?? 0;
    };
  }
}

let shippedNames: Set<string> | undefined;

function shippedZone(name: string): Offsets | undefined {
  shippedNames ??= new Set(zoneNames().map((each) => each.toLowerCase()));
  if (!shippedNames.has(name.toLowerCase())) return undefined;
  const zone = findZone(name);
  return (instant) => zone.stretchAt(instant).offsetMs;
}

interface Change {
  at: Instant;
  from: number;
  to: number;
}

/** Those of a STANDARD or DAYLIGHT part that can be the latest one in the given year. */
function changesOf(part: Component, year: number, effort: Effort): Change[] {
  const [from, to] = [offsetOf(textOf(part, "tzoffsetfrom")), offsetOf(textOf(part, "tzoffsetto"))];
  const listed = [...timesOf(part, "dtstart"), ...timesOf(part, "rdate")].map(({ wall }) => wall);
  effort.search(listed.length + 1);
  const [start = 0] = listed;
  const repeated = rulesOf(part, "rrule").flatMap((rule) => {
    const last = Math.min(
      midnightOf(year + 1, 1, 2),
      rule.until ? readTime(rule.until, "until").wall + from : Infinity,
    );
    // Outlook starts its rules in 1601.
    const { month, day } = calendarDay(start);
    const first = Math.max(startOfDay(start), midnightOf(calendarDay(last).year - 2, month, day));
    return [...repeatsOf(rule, first, last, effort)].map((date) => date + start - startOfDay(start));
  });
  return [...listed, ...repeated].map((wall) => ({ at: wall - from, from, to }));
}

function offsetOf(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /^([+-])(\d\d):?(\d\d)/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** The day that starts at this time, on the clock that it is written for or on some zone's. */
export function dayStartingAt(wall: WallTime): WallTime {
  return startOfDay(wall + FURTHEST_AHEAD);
}

/** For an UNTIL in UTC whose zone is unknown: programs write either the start of the last day, or its last second. */
export function lastDayAt(instant: Instant): WallTime {
  const isLastSecond = (instant + SECOND) % MINUTE === 0 || (instant + MINUTE) % HOUR === 0;
  return isLastSecond ? dayStartingAt(instant + SECOND) - DAY : dayStartingAt(instant);
}
