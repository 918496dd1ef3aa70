// The only module that reads zone rules. They come from shipped data, because the runtime's own
// are as old as the runtime.
import moment from "moment-timezone";
import { InvalidValue } from "../problem.ts";
import { nearest, quote } from "../wording.ts";
import { DAY, type Instant, MINUTE, type Period, type WallTime } from "./units.ts";
import { zoneForWindowsName } from "./windows-zones.ts";

export const ZONE_DATA_VERSION: string = moment.tz.dataVersion;

/** A period in which a zone's offset from UTC stays the same. */
export interface Stretch extends Period {
  offsetMs: number;
  abbreviation: string;
}

export class Zone {
  readonly name: string;
  readonly #rules: moment.MomentZone;

  constructor(rules: moment.MomentZone) {
    this.name = rules.name;
    this.#rules = rules;
  }

  stretchAt(instant: Instant): Stretch {
    const { untils, offsets, abbrs } = this.#rules;
    let low = 0;
    let high = untils.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (instant < (untils[middle] as number)) high = middle;
      else low = middle + 1;
    }
    return {
      from: untils[low - 1] ?? Number.NEGATIVE_INFINITY,
      to: untils[low] as number,
      // The data counts minutes west of UTC. Subtracting from zero avoids a negative zero.
      offsetMs: 0 - Math.round((offsets[low] as number) * MINUTE),
      abbreviation: abbrs[low] as string,
    };
  }

  wallTimeAt(instant: Instant): WallTime {
    return instant + this.stretchAt(instant).offsetMs;
  }

  /** A repeated time gives its first reading. A skipped time moves forward by the length of the gap. */
  instantOf(wall: WallTime): Instant {
    let stretch = this.stretchAt(wall - DAY);
    while (wall - stretch.offsetMs >= stretch.to) {
      const next = this.stretchAt(stretch.to);
      if (wall - next.offsetMs < next.from) break;
      stretch = next;
    }
    return wall - stretch.offsetMs;
  }
}

let namesByLowerCase: Map<string, string> | undefined;

export function zoneNames(): string[] {
  return moment.tz.names();
}

export function findZone(name: unknown): Zone {
  namesByLowerCase ??= new Map(zoneNames().map((each) => [each.toLowerCase(), each]));
  const known = typeof name === "string" ? namesByLowerCase.get(name.trim().toLowerCase()) : undefined;
  const rules = known === undefined ? null : moment.tz.zone(known);
  if (rules !== null) return new Zone(rules);
  const guess = typeof name === "string" ? guessZone(name) : undefined;
  const fix = guess ? `Did you mean "${guess}"?` : 'Use an IANA name such as "Europe/Berlin" or "UTC".';
  throw new InvalidValue("invalid_timezone", `${quote(name)} is not a time zone. ${fix}`);
}

function guessZone(text: string): string | undefined {
  // Only a hint, since one Windows name covers places whose rules have differed, and may again.
  const fromWindows = zoneForWindowsName(text);
  if (fromWindows !== undefined) return presentName(fromWindows);
  const typed = text.trim().replaceAll(" ", "_").toLowerCase();
  const names = zoneNames();
  // Names under Etc/ count their offset backwards, so offering one for "GMT+1" would mislead.
  const places = names.filter((name) => name.includes("/") && !name.startsWith("Etc/"));
  return places.find((name) => name.toLowerCase().endsWith(`/${typed}`)) ?? nearest(typed, places);
}

/** "Asia/Kolkata" for "Asia/Calcutta". A former name shares the rules of the present one, and belongs to no country. */
function presentName(name: string): string {
  const isPresent = (each: string): boolean => Boolean(moment.tz.zone(each)?.countries().length);
  const changesOf = (each: string): string => String(moment.tz.zone(each)?.untils);
  if (isPresent(name) || name.startsWith("Etc/")) return name;
  const [region, changes] = [name.slice(0, name.indexOf("/")), changesOf(name)];
  return zoneNames().find((each) => each.startsWith(region) && changesOf(each) === changes && isPresent(each)) ?? name;
}
