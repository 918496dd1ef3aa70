import type { ListedDay } from "../../core/days/calendar.ts";
import type { Choices } from "../../core/days/file-choices.ts";
import { formatBytes, LIMITS } from "../../core/limits.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { Instant } from "../../core/time/units.ts";
import { decodeText } from "../text.ts";
import { readCsv } from "./csv.ts";
import { readIcs } from "./ics.ts";
import { CalendarFault, OpenQuestion } from "./reading.ts";

/** Those of Excel's "CSV" and "Unicode Text". Any other may be named too. */
const USUAL_ENCODINGS = ["windows-1252", "utf-16le"];

export interface CalendarFile {
  days: ListedDay[];
  notes: string[];
  /** How many entries were left out as observances, if any. */
  observances?: number;
}

/** Reads ICS or CSV, whichever the content is. What it refuses throws `CalendarFault`. */
export function readCalendarFile(bytes: Uint8Array, now: Instant, choices: Choices = {}): CalendarFile {
  if (bytes.length > LIMITS.calendarFileBytes) {
    const message = `The file is larger than the limit of ${formatBytes(LIMITS.calendarFileBytes)}.`;
    throw new CalendarFault(message, undefined, "too_large");
  }
  const text = textOf(bytes, choices.encoding).replace(/\r+\n?/g, "\n");
  const isIcs = /^[ \t]*BEGIN:V(CALENDAR|EVENT)[ \t]*$/im.test(text);
  const { days, notes, observances } = isIcs ? readIcs(text, now, choices) : readCsv(text, choices);
  if (days.length > 0) return { days, notes, ...(observances > 0 && { observances }) };
  const message = ["The file has no whole days.", ...notes].join(" ");
  throw observances > 0
    ? new OpenQuestion("only_observances", message, { option: "observances", values: [] })
    : new CalendarFault(message);
}

function textOf(bytes: Uint8Array, encoding: string | undefined): string {
  try {
    return decodeText(bytes, encoding);
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    const message = `${error.message} Save a workbook as CSV UTF-8, and unpack a ZIP file first.`;
    throw new OpenQuestion("invalid_encoding", message, { option: "encoding", values: USUAL_ENCODINGS });
  }
}
