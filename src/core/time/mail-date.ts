// The timestamps of mail, HTTP and feeds (RFC 2822), as in "Tue, 2 Mar 2027 10:00:00 +0100".
import { indexOfName, MONTHS, pad, WEEKDAYS } from "./calendar.ts";

const MAIL_DATE =
  /^(?:([a-z]+)(?:,\s*|\s+))?(\d\d?)\s+([a-z]+)\s+(\d{4}|\d\d)\s+(\d\d?:\d\d(?::\d\d)?)(?:\s+([+-]\d\d:?\d\d|[a-z]+))?(?:\s*\([^()]*\))?$/i;

/** The only names that the standard gives a meaning. */
const OFFSETS = new Map(
  Object.entries({
    "UT UTC GMT Z": "Z",
    EDT: "-04",
    "EST CDT": "-05",
    "CST MDT": "-06",
    "MST PDT": "-07",
    PST: "-08",
  }).flatMap(([names, offset]) => names.split(" ").map((name): [string, string] => [name, offset])),
);

export interface MailDate {
  /** The same in ISO 8601, not yet checked. It has no offset if the zone is missing or unknown. */
  iso: string;
  /** Counts from Sunday as 0. */
  weekday: number | undefined;
  unknownZone: string | undefined;
}

export function readMailDate(text: string): MailDate | undefined {
  const match = MAIL_DATE.exec(text);
  if (match === null) return undefined;
  const [, dayName, day, monthName = "", year = "", time, zone = ""] = match;
  const month = indexOfName(MONTHS, monthName) + 1;
  const weekday = dayName === undefined ? undefined : indexOfName(WEEKDAYS, dayName);
  if (month === 0 || weekday === -1) return undefined;
  const century = year.length > 2 ? "" : Number(year) < 50 ? "20" : "19";
  const offset = /^[a-z]/i.test(zone) ? OFFSETS.get(zone.toUpperCase()) : zone;
  return {
    iso: `${century}${year}-${pad(month)}-${pad(Number(day))}T${time}${offset ?? ""}`,
    weekday,
    unknownZone: offset === undefined ? zone : undefined,
  };
}
