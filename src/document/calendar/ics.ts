// Only whole days count, and a whole day is the same in every zone, so no time here is converted.
import ICAL from "ical.js";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { calendarDay, midnightOf } from "../../core/time/calendar.ts";
import { existingDate, formatDate } from "../../core/time/date.ts";
import { DAY, HOUR, type Instant, MINUTE, SECOND, type WallTime } from "../../core/time/units.ts";
import { listWords, quote, shorten } from "../../core/wording.ts";
import { CalendarFault, Reading } from "./reading.ts";

type Component = InstanceType<typeof ICAL.Component>;
type Recur = InstanceType<typeof ICAL.Recur>;

interface Expansion {
  /** The last year to which a rule without an end is followed. */
  lastYear: number;
  stepsLeft: number;
  /** The names of the events that went on beyond it. */
  cut: Set<string>;
}

const WHOLE_DAY_FREQUENCIES = ["DAILY", "WEEKLY", "MONTHLY", "YEARLY"];

/** Stops the library's search, which has no end of its own for a rule that never matches. */
class BeyondHorizon extends Error {}

export function readIcs(text: string, now: Instant): Reading {
  const reading = new Reading();
  const events = eventsIn(text);
  const expansion = {
    lastYear: calendarDay(now).year + LIMITS.calendarYearsAhead,
    stepsLeft: LIMITS.calendarRepeats,
    cut: new Set<string>(),
  };
  const replaced = new Set(events.flatMap((event) => explaining(event, () => replacedBy(event))));
  const seriesNames = new Map(
    events
      .filter((event) => event.hasProperty("rrule"))
      .map((event) => [textOf(event, "uid"), textOf(event, "summary")]),
  );
  let timed = 0;
  for (const event of events.filter((each) => textOf(each, "status").toUpperCase() !== "CANCELLED")) {
    explaining(event, () => {
      const span = wholeDaysOf(event);
      if (span === undefined) {
        timed++;
        return;
      }
      const uid = textOf(event, "uid");
      const isOverride = event.hasProperty("recurrence-id");
      const name = textOf(event, "summary") || (seriesNames.get(uid) ?? "");
      for (const first of isOverride ? [span.first] : startsOf(event, span.first, expansion)) {
        expansion.stepsLeft -= span.lengthMs / DAY;
        assertStepsLeft(expansion);
        if (isOverride || !replaced.has(`${uid} ${first}`)) reading.add(first, first + span.lengthMs, name);
      }
    });
  }
  reading.noteTimedEvents(timed);
  if (expansion.cut.size > 0) {
    const names = shorten(listWords([...expansion.cut].map(quote)), 200);
    reading.notes.push(
      `Repeats of ${names} are read to the end of ${expansion.lastYear}. Import the file again before then.`,
    );
  }
  return reading;
}

function eventsIn(text: string): Component[] {
  try {
    const parsed = ICAL.parse(withoutPadding(text));
    const calendars: unknown[][] = typeof parsed[0] === "string" ? [parsed] : parsed;
    return calendars.flatMap((calendar) => new ICAL.Component(calendar).getAllSubcomponents("vevent"));
  } catch (error) {
    throw new CalendarFault(
      `The file is not whole iCalendar text: ${shorten((error as Error).message, 200)}. Export it again.`,
    );
  }
}

/** A blank before a folded line is part of its text. */
function withoutPadding(text: string): string {
  const lines = text.trim().split("\n");
  return lines.map((line, index) => (/^[ \t]+\S/.test(lines[index + 1] ?? "") ? line : line.trimEnd())).join("\n");
}

/** The library reads values only when they are asked for, and throws plain errors. */
function explaining<Result>(event: Component, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const reason =
      error instanceof CalendarFault ? error.message : `${shorten((error as Error).message, 200)}. Correct it.`;
    throw new CalendarFault(`In the event ${quote(textOf(event, "summary"))}: ${reason}`);
  }
}

function textOf(event: Component, name: string): string {
  return String(event.getFirstProperty(name)?.toJSON()[3] ?? "").trim();
}

/** Read from the text, since the library would turn 30 February into a day in March. */
function wallTimesOf(event: Component, name: string): WallTime[] {
  return event.getAllProperties(name).flatMap((property) =>
    (property.toJSON().slice(3) as unknown[]).map((value) => {
      const text = String([value].flat()[0]);
      const [, ...parts] = /^(\d{4})-(\d\d)-(\d\d)(?:T(\d\d):(\d\d):(\d\d))?/.exec(text) ?? [];
      const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = parts.map((part) => Number(part ?? 0));
      const date = existingDate(year, month, day);
      if (date === undefined)
        throw new CalendarFault(`${name.toUpperCase()} is ${quote(text)}, which is no date. Correct it.`);
      return date + hour * HOUR + minute * MINUTE + second * SECOND;
    }),
  );
}

/** Outlook can write a local midnight in UTC. */
function nearestMidnight(wall: WallTime): WallTime {
  return Math.round(wall / DAY) * DAY;
}

function replacedBy(event: Component): string[] {
  if (event.getFirstProperty("recurrence-id")?.getParameter("range")) {
    throw new CalendarFault("It changes all later repeats at once, which cannot be read. Split it into two series.");
  }
  return wallTimesOf(event, "recurrence-id").map((wall) => `${textOf(event, "uid")} ${nearestMidnight(wall)}`);
}

/** Undefined for an event with a time of day. */
function wholeDaysOf(event: Component): { first: WallTime; lengthMs: number } | undefined {
  const [start] = wallTimesOf(event, "dtstart");
  if (start === undefined) throw new CalendarFault("It has no start. Add DTSTART.");
  const duration = event.getFirstPropertyValue("duration") as InstanceType<typeof ICAL.Duration> | null;
  const [end = start + (duration?.toSeconds() ?? 0) * SECOND] = wallTimesOf(event, "dtend");
  if (end < start) throw new CalendarFault("It ends before it starts. Swap DTSTART and DTEND.");
  const isAllDay =
    !/T\d/.test(textOf(event, "dtstart")) ||
    textOf(event, "x-microsoft-cdo-alldayevent").toUpperCase() === "TRUE" ||
    (start % DAY === 0 && end > start && Math.abs(nearestMidnight(end) - end) <= MINUTE);
  const first = nearestMidnight(start);
  return isAllDay ? { first, lengthMs: Math.max(DAY, nearestMidnight(end) - first) } : undefined;
}

function startsOf(event: Component, first: WallTime, expansion: Expansion): WallTime[] {
  const rules = event.getAllProperties("rrule").map((property) => property.getFirstValue() as Recur);
  const repeats = rules.flatMap((rule) => repeatsOf(rule, first, textOf(event, "summary"), expansion));
  const excepted = new Set(wallTimesOf(event, "exdate").map(nearestMidnight));
  const starts = new Set([first, ...repeats, ...wallTimesOf(event, "rdate").map(nearestMidnight)]);
  return [...starts].filter((date) => !excepted.has(date));
}

function repeatsOf(written: Recur, first: WallTime, name: string, expansion: Expansion): WallTime[] {
  const { until, count, freq } = written;
  if (!WHOLE_DAY_FREQUENCIES.includes(freq)) {
    throw new CalendarFault(
      "It lasts whole days, so it can repeat only daily, weekly, monthly or yearly. Correct RRULE.",
    );
  }
  const untilWall = until && midnightOf(until.year, until.month, until.day) + until.hour * HOUR;
  // A round hour is a local midnight in UTC. Any other time is the last second of a day.
  const last = untilWall !== null && until?.second === 0 ? nearestMidnight(untilWall) : untilWall;
  const lastYear = Math.max(expansion.lastYear, calendarDay(first).year);
  const horizon = midnightOf(lastYear + 1, 1, 1);
  const rule = written.clone();
  rule.until = null;
  rule.count = null;
  const iterator = rule.iterator(ICAL.Time.fromDateString(formatDate(first)));
  const matches = iterator.check_contracting_rules.bind(iterator);
  iterator.check_contracting_rules = (): boolean => {
    expansion.stepsLeft--;
    assertStepsLeft(expansion);
    if (iterator.last.year > lastYear) throw new BeyondHorizon();
    return matches();
  };
  // The library moves a yearly 29 February to 1 March, where the standard has no occurrence.
  const keepsItsDay = rule.freq === "YEARLY" && Object.keys(rule.parts).every((part) => part === "BYMONTH");
  const days = rule.parts.BYMONTHDAY?.every((day) => day > 0)
    ? rule.parts.BYMONTHDAY
    : keepsItsDay
      ? [calendarDay(first).day]
      : undefined;
  const dates: WallTime[] = [];
  try {
    for (let time = iterator.next(); time && dates.length !== count; time = iterator.next()) {
      const date = midnightOf(time.year, time.month, time.day);
      if (last !== null && date > last) break;
      if (date >= horizon) throw new BeyondHorizon();
      if (days?.includes(time.day) ?? true) dates.push(date);
    }
  } catch (error) {
    if (!(error instanceof BeyondHorizon)) throw error;
    if (dates.length !== count && (last === null || last >= horizon)) expansion.cut.add(name);
  }
  return dates;
}

function assertStepsLeft({ stepsLeft }: Expansion): void {
  if (stepsLeft >= 0) return;
  throw new CalendarFault(
    `The file's events and repeats come to more than ${formatCount(LIMITS.calendarRepeats)} days. Export fewer.`,
  );
}
