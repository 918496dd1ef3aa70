// The only module that reads date-holidays, whose data is under CC BY-SA 4.0. It gives dates and names, and no instants.
import type Library from "date-holidays";
import { calendarDay } from "../time/calendar.ts";
import { formatDate, parseDate } from "../time/date.ts";
import { DAY, HOUR, type WallTime } from "../time/units.ts";
import { listWords, nearest, quote, shorten } from "../wording.ts";
import { type NamedRegion, ownNames, regionsCalled, withEnglishName } from "./region-names.ts";

/** Beyond these the library lacks the lunar calendars, and for some years it does not return. */
const HOLIDAY_YEARS = { first: 1970, last: 2099 };
const LONGEST_HOLIDAY_DAYS = 10;
const MOST_GUESSES = 3;

type WrittenRule = { type?: string; active?: unknown; disable?: unknown };

export class Holidays {
  /** English names by code, as in "DE-BY". */
  readonly regions = new Map<string, string>();
  readonly #Library: typeof Library;
  readonly #places = new Map<string, [country: string, state?: string, region?: string]>();
  readonly #named: NamedRegion[];
  readonly #years = new Map<string, Map<WallTime, string>>();
  readonly #rules = new Map<string, Library>();

  constructor(library: typeof Library) {
    this.#Library = library;
    const index = new library();
    const add = (name: string, ...place: [string, string?, string?]): void => {
      const code = place.join("-").toUpperCase();
      this.regions.set(code, withEnglishName(code, name));
      this.#places.set(code, place);
    };
    for (const [country, countryName] of Object.entries(index.getCountries("en"))) {
      add(countryName, country);
      for (const [state, stateName] of Object.entries(index.getStates(country, "en") ?? {})) {
        add(`${countryName}, ${stateName}`, country, state);
        for (const [region, regionName] of Object.entries(index.getRegions(country, state, "en") ?? {})) {
          add(`${countryName}, ${stateName}, ${regionName}`, country, state, region);
        }
      }
    }
    this.#named = [...this.regions].map(([code, name]) => ({ code, names: ownNames(name) }));
  }

  /** A lunar year is slow to work out, and a date that is a holiday in every year needs none. */
  has(code: string, date: WallTime): boolean {
    const rule = this.#rulesOf(code).getRule(formatDate(date).slice(5)) as WrittenRule | undefined;
    const isEveryYear = rule?.type === "public" && !rule.active && !rule.disable;
    return (isEveryYear && isCovered(calendarDay(date).year)) || this.nameOf(code, date) !== undefined;
  }

  /** The public holiday that takes up the whole of a day in a known region. */
  nameOf(code: string, date: WallTime): string | undefined {
    const { year, month, day } = calendarDay(date);
    const mayHaveBegunEarlier = month === 1 && day <= LONGEST_HOLIDAY_DAYS;
    return this.#year(code, year).get(date) ?? (mayHaveBegunEarlier ? this.#year(code, year - 1).get(date) : undefined);
  }

  /** Undefined if the region is known. */
  whyUnknown(code: string): string | undefined {
    return this.regions.has(code)
      ? undefined
      : `No public holidays are known for ${quote(code)}. ${this.#fixFor(code)}`;
  }

  #fixFor(code: string): string {
    const typed = code.replace(/[\s_./]+/g, "-").replace(/^UK\b/, "GB");
    const [country = "", ...rest] = typed.split("-");
    const within = this.#named.filter((each) => each.code.startsWith(`${country}-`));
    const codesOf = (regions: NamedRegion[]): string[] => regions.map((each) => each.code);
    const likely = (name: string, regions: NamedRegion[]): string[] => {
      const called = regionsCalled(name, regions);
      const near = nearest(typed, codesOf(regions));
      return called.length > 0 || near === undefined ? called.slice(0, MOST_GUESSES) : [near];
    };
    const alike = this.regions.has(typed)
      ? [typed]
      : this.regions.has(country)
        ? likely(rest.join("-"), within)
        : likely(code, this.#named);
    // A country's two-letter code is nearly always the first letter of its three-letter code and one other.
    const shortened =
      typed.length === 3
        ? [...new Set([typed.slice(0, 2), `${typed[0]}${typed[2]}`])].filter((each) => this.regions.has(each))
        : [];
    const guesses = shortened.length > 0 ? shortened : alike;
    const offers = guesses.map((each) => `"${each}" (${this.regions.get(each)})`);
    const offer = offers.length === 0 ? "" : `Did you mean ${listWords(offers, "or")}? `;
    if (this.regions.has(country)) return `${offer}Use ${shorten([country, ...codesOf(within)].join(", "), 400)}.`;
    return `${offer}Use a country's code, alone or with a region's, as in "US", "DE-BY" or "GB-SCT".`;
  }

  #year(code: string, year: number): Map<WallTime, string> {
    if (!isCovered(year)) return new Map();
    const key = `${code} ${year}`;
    const known = this.#years.get(key);
    if (known) return known;
    const names = new Map<WallTime, string>();
    for (const { date, start, end, name } of this.#rulesOf(code).getHolidays(year)) {
      const first = parseDate(date.slice(0, 10));
      // The library counts in the host's zone, where a day can be short. A half day comes to none.
      const days = Math.floor((end.getTime() - start.getTime() + 2 * HOUR) / DAY);
      for (let day = first; day < first + days * DAY; day += DAY) if (!names.has(day)) names.set(day, name);
    }
    this.#years.set(key, names);
    return names;
  }

  #rulesOf(code: string): Library {
    const [country, state, region] = this.#places.get(code) ?? [code];
    const rules =
      this.#rules.get(code) ??
      new this.#Library({ country, state, region } as { country: string }, {
        timezone: "UTC",
        types: ["public"],
        languages: ["en"],
      });
    this.#rules.set(code, rules);
    return rules;
  }
}

function isCovered(year: number): boolean {
  return year >= HOLIDAY_YEARS.first && year <= HOLIDAY_YEARS.last;
}

let loading: Promise<Holidays> | undefined;

/** The library is larger than the rest of core, so nothing imports it until a region is named. */
export function loadHolidays(): Promise<Holidays> {
  loading ??= import("date-holidays").then(
    (library) => new Holidays(library.default),
    (error: unknown) => {
      // In a browser this is a download, which may work the next time.
      loading = undefined;
      throw error;
    },
  );
  return loading;
}
