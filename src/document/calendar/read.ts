import type { ListedDay } from "../../core/days/calendar.ts";
import { formatBytes, LIMITS } from "../../core/limits.ts";
import type { Instant } from "../../core/time/units.ts";
import { readCsv } from "./csv.ts";
import { readIcs } from "./ics.ts";
import { CalendarFault } from "./reading.ts";
import type { DateOrder } from "./written-date.ts";

const NOT_TEXT = "The file is not UTF-8 text. Save a workbook as CSV UTF-8, and unpack a ZIP file first.";

export interface CalendarFile {
  days: ListedDay[];
  notes: string[];
}

/** Reads ICS or CSV, whichever the content is. What it refuses throws `CalendarFault`. */
export function readCalendarFile(bytes: Uint8Array, now: Instant, order?: DateOrder): CalendarFile {
  if (bytes.length > LIMITS.calendarFileBytes) {
    const message = `The file is larger than the limit of ${formatBytes(LIMITS.calendarFileBytes)}.`;
    throw new CalendarFault(message, undefined, "too_large");
  }
  const text = decode(bytes).replace(/\r+\n?/g, "\n");
  if (text.includes("\0")) throw new CalendarFault(NOT_TEXT);
  const { days, notes } = /^\s*BEGIN:VCALENDAR/i.test(text) ? readIcs(text, now) : readCsv(text, order);
  if (days.length === 0) throw new CalendarFault(["The file has no whole days.", ...notes].join(" "));
  return { days, notes };
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new CalendarFault(NOT_TEXT);
  }
}
