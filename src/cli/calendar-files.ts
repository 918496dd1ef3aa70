// Calendars as files, for an import and for the commands that need no server.
import { basename, extname } from "node:path";
import { type Almanac, dayUsesIn, holidaysFor } from "../core/days/almanac.ts";
import { type Calendar, toCalendar } from "../core/days/calendar.ts";
import { LIMITS } from "../core/limits.ts";
import { errorAt } from "../core/problem.ts";
import { RESOURCE_NAME } from "../core/resources/names.ts";
import { readChoice } from "../core/schema/readers.ts";
import type { CalendarFile } from "../document/calendar/read.ts";
import { CalendarFault } from "../document/calendar/reading.ts";
import { DATE_ORDERS } from "../document/calendar/written-date.ts";
import { Refused } from "./failure.ts";
import { print, styled } from "./output.ts";
import { readSetting } from "./setting.ts";
import { readPlainBytes, type SourceFile, shownName } from "./source-file.ts";

export interface CalendarFlags {
  calendar?: string[];
  dateOrder?: string;
}

const HOW_TO_ORDER = "Say which with --date-order day-first or --date-order month-first.";

export async function readCalendar(path: string, { dateOrder }: CalendarFlags): Promise<CalendarFile> {
  const setting = dateOrder === undefined ? undefined : { origin: "--date-order", text: dateOrder };
  const order = readSetting(setting, (text) => readChoice(DATE_ORDERS, text));
  const bytes = await readPlainBytes(path, LIMITS.calendarFileBytes);
  const { readCalendarFile } = await import("../document/calendar/read.ts");
  try {
    return readCalendarFile(bytes, Date.now(), order);
  } catch (error) {
    if (!(error instanceof CalendarFault)) throw error;
    const { code, message, line } = error;
    const problem = errorAt([], code, code === "ambiguous_date" ? `${message} ${HOW_TO_ORDER}` : message);
    throw new Refused([{ ...problem, file: shownName(path), ...(line && { line, column: 1 }) }]);
  }
}

/** With no --calendar, the check lets any calendar's name pass, as it does a secret's. */
export async function almanacFor(sources: (SourceFile | undefined)[], flags: CalendarFlags): Promise<Almanac> {
  const calendars = new Map<string, Calendar>();
  for (const given of flags.calendar ?? []) {
    const [name, path] = nameAndPath(given);
    const { days, notes } = await readCalendar(path, flags);
    calendars.set(name, toCalendar(days));
    print(
      notes.map((note) => [styled("yellow", "note: "), `${path}: ${note}`]),
      process.stderr,
    );
  }
  return {
    holidays: await holidaysFor(sources.flatMap((source) => dayUsesIn(source?.value))),
    calendars,
    calendarNames: flags.calendar && [...calendars.keys()],
    howToAdd: "Give it as an ICS or CSV file, with --calendar NAME=FILE.",
  };
}

/** A file alone gives its name to the calendar. */
function nameAndPath(given: string): [name: string, path: string] {
  const [name = "", ...rest] = given.split("=");
  return rest.length > 0 && RESOURCE_NAME.test(name)
    ? [name, rest.join("=")]
    : [basename(given, extname(given)), given];
}
