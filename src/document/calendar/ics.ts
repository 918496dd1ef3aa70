import type { Choices } from "../../core/days/file-choices.ts";
import { LIMITS } from "../../core/limits.ts";
import { calendarDay } from "../../core/time/calendar.ts";
import { DAY, type Instant } from "../../core/time/units.ts";
import { listWords, quote, shorten } from "../../core/wording.ts";
import { IcsEvent } from "./ics-event.ts";
import { type Component, calendarsIn, has, textOf, timesOf } from "./ics-file.ts";
import { Zones } from "./ics-zones.ts";
import { CalendarFault, Reading } from "./reading.ts";
import { Effort } from "./repeats.ts";
import { chooseRows, placesIn, type Trait } from "./row-choice.ts";

interface Entry {
  component: Component;
  uid: string;
  zones: Zones;
}

// Google's holiday calendars give an entry's kind in the first line of its description.
const OBSERVANCE = /^(observance|gedenktag)( in\b.*)?(\n|$)/i;
const REGIONAL = /^(?:public holiday|(?:gesetzlicher )?feiertag) in:? (.+)/i;
const GOOGLE_HOLIDAY = /^\d{8}_\w+@google\.com$/;

export function readIcs(text: string, now: Instant, choices: Choices): Reading {
  const reading = new Reading();
  const effort = new Effort();
  const lastYear = calendarDay(now).year + LIMITS.calendarYearsAhead;
  const entries = calendarsIn(text).flatMap((calendar) => {
    const zones = new Zones(calendar, effort);
    return calendar
      .getAllSubcomponents("vevent")
      .map((component) => ({ component, uid: textOf(component, "uid"), zones }));
  });
  const changes = new Map(entries.map(({ uid }): [string, Entry[]] => [uid, []]));
  for (const entry of entries.filter(isChange)) changes.get(entry.uid)?.push(entry);
  const series = new Map(entries.filter((entry) => !isChange(entry)).map(({ uid, component }) => [uid, component]));
  const cut = new Set<string>();
  let timed = 0;
  for (const entry of closingEntries(entries, choices, reading)) {
    const { component, uid, zones } = entry;
    explaining(component, () => {
      const event = new IcsEvent(component, zones);
      if (event.lengthMs === undefined) {
        timed++;
        return;
      }
      const name =
        textOf(component, "summary") || (isChange(entry) ? textOf(series.get(uid) ?? component, "summary") : "");
      const { days, isCut } = isChange(entry) ? { days: [event.first], isCut: false } : event.starts(lastYear, effort);
      const others = isChange(entry) ? [] : (changes.get(uid) ?? []);
      effort.find(others.length);
      const replaced = new Set(others.flatMap((other) => replacedBy(other.component, event)));
      effort.find(days.length * (event.lengthMs / DAY - 1));
      for (const first of days) if (!replaced.has(first)) reading.add(first, first + event.lengthMs, name);
      if (isCut) cut.add(name);
    });
  }
  reading.noteTimedEvents(timed);
  if (cut.size > 0) {
    const names = shorten(listWords([...cut].map(quote)), 200);
    reading.notes.push(`Repeats of ${names} are read to the end of ${lastYear}. Import the file again before then.`);
  }
  return reading;
}

/** Whether it moves or cancels one repeat of a series. */
function isChange({ component }: Entry): boolean {
  return has(component, "recurrence-id");
}

function replacedBy(change: Component, series: IcsEvent): number[] {
  if (has(change, "recurrence-id", "range")) {
    throw new CalendarFault("It changes all later repeats at once, which cannot be read. Split it into two series.");
  }
  return timesOf(change, "recurrence-id").map((time) => series.dayOf(time));
}

/** Leaves out what is cancelled, mere observances, and the holidays of regions that were not chosen. */
function closingEntries(all: Entry[], choices: Choices, reading: Reading): Entry[] {
  const held = all.filter(({ component }) => textOf(component, "status").toUpperCase() !== "CANCELLED");
  const closing = choices.observances ? held : held.filter((entry) => !isObservance(entry));
  reading.noteObservances(held.length - closing.length);
  const region: Trait<Entry> = {
    names: ["region"],
    kind: "place",
    valuesOf: ({ component }) => placesIn(REGIONAL.exec(textOf(component, "description"))?.[1] ?? ""),
  };
  const dayOf = ({ component }: Entry): string =>
    explaining(component, () => `${timesOf(component, "dtstart")[0]?.wall}`);
  return chooseRows(closing, [region], dayOf, choices, reading);
}

function isObservance({ component, uid }: Entry): boolean {
  const description = textOf(component, "description");
  // In every language, a later line says where in Google's settings to hide them.
  const hidingHint = description
    .split("\n")
    .slice(1)
    .some((line) => line.includes("Google"));
  return OBSERVANCE.test(description) || (GOOGLE_HOLIDAY.test(uid) && hidingHint);
}

/** The library reads values only when they are asked for, and throws plain errors. */
function explaining<Result>(event: Component, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const isOurs = error instanceof CalendarFault;
    const reason = isOurs ? error.message : `${shorten((error as Error).message, 200)}. Correct it.`;
    throw new CalendarFault(
      `In the event ${quote(textOf(event, "summary"))}: ${reason}`,
      undefined,
      isOurs ? error.code : undefined,
    );
  }
}
