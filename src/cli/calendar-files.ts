// Calendars as files, for an import and for the commands that need no server.
import { basename, extname } from "node:path";
import { type Calendar, toCalendar } from "../core/days/calendar.ts";
import { type DayLists, dayUsesIn, holidaysFor } from "../core/days/day-lists.ts";
import { type Choices, DATE_ORDERS, howToAnswer, type Spelling } from "../core/days/file-choices.ts";
import { LIMITS } from "../core/limits.ts";
import { errorAt } from "../core/problem.ts";
import { RESOURCE_NAME } from "../core/resources/names.ts";
import { readChoice } from "../core/schema/readers.ts";
import type { CalendarFile } from "../document/calendar/read.ts";
import { CalendarFault, OpenQuestion } from "../document/calendar/reading.ts";
import { readEncodingFlag } from "./encoding.ts";
import { Refused } from "./failure.ts";
import { shellWord } from "./invocation.ts";
import { print, styled } from "./output.ts";
import { readSetting } from "./setting.ts";
import { readPlainBytes, type SourceFile, shownName } from "./source-file.ts";

export interface CalendarFlags {
  calendar?: string[];
  encoding?: string;
  dateOrder?: string;
  column?: string[];
  endColumn?: string;
  rows?: string[];
  observances?: boolean;
}

const asFlag: Spelling = (option, value) =>
  `--${option.replace("_", "-")}${value === undefined ? "" : ` ${shellWord(value)}`}`;

export async function readCalendar(path: string, flags: CalendarFlags): Promise<CalendarFile> {
  const { dateOrder, column, endColumn, rows, observances, calendar = [] } = flags;
  const setting = dateOrder === undefined ? undefined : { origin: "--date-order", text: dateOrder };
  const choices: Choices = {
    encoding: await readEncodingFlag(flags.encoding),
    date_order: readSetting(setting, (text) => readChoice(DATE_ORDERS, text)),
    column,
    end_column: endColumn,
    rows,
    observances,
    isShared: calendar.length > 1,
  };
  const bytes = await readPlainBytes(path, LIMITS.calendarFileBytes);
  const { readCalendarFile } = await import("../document/calendar/read.ts");
  try {
    const file = readCalendarFile(bytes, Date.now(), choices);
    const hint = file.observances ? [howToAnswer({ option: "observances", values: [] }, asFlag)] : [];
    return { ...file, notes: [...file.notes, ...hint] };
  } catch (error) {
    if (!(error instanceof CalendarFault)) throw error;
    const { code, message, line } = error;
    const question = error instanceof OpenQuestion ? error.question : undefined;
    const problem = errorAt([], code, question ? `${message} ${howToAnswer(question, asFlag)}` : message);
    throw new Refused([
      { ...problem, file: shownName(path), ...(line && { line, column: 1 }), ...(question && { question }) },
    ]);
  }
}

/** With no --calendar, the check lets any calendar's name pass, as it does a secret's. */
export async function dayListsFor(sources: (SourceFile | undefined)[], flags: CalendarFlags): Promise<DayLists> {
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
