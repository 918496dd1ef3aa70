// A timestamp as a date and time on some zone's clock. The file keeps only the offset, so the zone is inferred.
import type { Json } from "../../../../src/core/json.ts";
import { formatLocal, formatTime, wallTimeInWords } from "../../../../src/core/time/format.ts";
import { parseTimestamp, parseWallTime } from "../../../../src/core/time/timestamp.ts";
import { findZone, type Zone } from "../../../../src/core/time/zone.ts";
import { readLocalTime } from "../../time/local-time.ts";
import { asText, attempt } from "../written.ts";

export interface Moment {
  /** As in "2027-03-28T09:00", or empty. */
  local: string;
  zone: Zone;
}

/** Shows it in the first of the likely zones that has its offset, or else in UTC. */
export function readMoment(value: Json | undefined, likely: [Zone, ...Zone[]]): Moment {
  const instant = attempt(() => parseTimestamp(value));
  if (instant === undefined) return { local: "", zone: likely[0] };
  const offset = /[+-]\d\d:\d\d$/.exec(asText(value).trim())?.[0];
  const zone = likely.find((each) => formatTime(instant, each, "Z") === offset) ?? findZone("UTC");
  return { local: formatTime(instant, zone, "yyyy-MM-ddTHH:mm:ss").replace(/:00$/, ""), zone };
}

export function writeMoment({ local, zone }: Moment): string {
  const reading = readLocalTime(local, zone);
  return reading ? formatLocal(reading.instant, zone) : "";
}

/** Says what is taken for a time that the zone's clock skips or shows twice. */
export function explainMoment({ local, zone }: Moment): string | undefined {
  const reading = readLocalTime(local, zone);
  if (reading?.oddity === undefined) return undefined;
  const asked = wallTimeInWords(parseWallTime(local));
  const taken = formatTime(reading.instant, zone, "HH:mm z");
  return reading.oddity === "skipped"
    ? `${asked} does not exist in ${zone.name}: the clocks go forward. ${taken} is taken.`
    : `${asked} happens twice in ${zone.name}: the clocks go back. The first, ${taken}, is taken.`;
}
