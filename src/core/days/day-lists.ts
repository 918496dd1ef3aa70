// What an automation's exceptions refer to. Core reads nothing, so its callers gather this first.
import { isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { errorAt, type Path, type Problem } from "../problem.ts";
import { nearest, quote, suggest } from "../wording.ts";
import type { Calendar } from "./calendar.ts";
import { calendarName, regionCode } from "./exceptions.ts";
import { type Holidays, loadHolidays } from "./holidays.ts";

export interface DayLists {
  holidays?: Holidays | undefined;
  /** At least those that the automation names, if they exist. */
  calendars?: ReadonlyMap<string, Calendar> | undefined;
  /** Every calendar that there is. Without this, the check lets any name pass. */
  calendarNames?: string[] | undefined;
  /** A sentence on how to supply a calendar that is missing. */
  howToAdd?: string | undefined;
}

export const NO_DAY_LISTS: DayLists = {};

export interface DayUse {
  kind: "holidays" | "calendar";
  name: string;
  path: Path;
}

const NAME_READERS = [
  ["holidays", regionCode],
  ["calendar", calendarName],
] as const;

/** The regions and calendars that a definition names, whatever else is wrong with it. */
export function dayUsesIn(definition: unknown): DayUse[] {
  if (!isObject(definition)) return [];
  const steps = Array.isArray(definition.steps) ? definition.steps.slice(0, LIMITS.steps) : [];
  return [
    ...usesAt(definition.trigger, ["trigger"]),
    ...steps.flatMap((step, index) => (isObject(step) ? usesAt(step.window, ["steps", index, "window"]) : [])),
  ];
}

function usesAt(holder: Json | undefined, at: Path): DayUse[] {
  const except = isObject(holder) ? holder.except : undefined;
  if (!isObject(except)) return [];
  return NAME_READERS.flatMap(([kind, read]) => {
    const written = except[kind];
    return [written]
      .flat()
      .slice(0, LIMITS.exceptedSources)
      .flatMap((each, index) => {
        const name = read(each);
        const path = [...at, "except", kind, ...(Array.isArray(written) ? [index] : [])];
        return name === undefined ? [] : [{ kind, name, path }];
      });
  });
}

export function namesOf(uses: DayUse[], kind: DayUse["kind"]): string[] {
  return [...new Set(uses.filter((use) => use.kind === kind).map(({ name }) => name))];
}

export async function holidaysFor(uses: DayUse[]): Promise<Holidays | undefined> {
  return uses.some(({ kind }) => kind === "holidays") ? loadHolidays() : undefined;
}

/** What the lists cannot judge passes. */
export function checkDayUses(uses: DayUse[], dayLists: DayLists): Problem[] {
  const { holidays, calendarNames } = dayLists;
  return uses.slice(0, LIMITS.problems).flatMap(({ kind, name, path }) => {
    if (kind === "calendar") {
      const isUnknown = calendarNames !== undefined && !calendarNames.includes(name);
      return isUnknown ? [errorAt(path, "unknown_calendar", whyNoCalendar(name, dayLists))] : [];
    }
    const fault = holidays?.whyUnknown(name);
    return fault === undefined ? [] : [errorAt(path, "invalid_field", fault)];
  });
}

/** For a question about times, which has no right answer without all of the days. */
export function checkAtHand(uses: DayUse[], dayLists: DayLists): Problem[] {
  return uses.flatMap(({ kind, name, path }) => {
    if (kind === "holidays" ? dayLists.holidays : dayLists.calendars?.has(name)) return [];
    return kind === "holidays"
      ? [errorAt(path, "holidays_not_loaded", "The public holidays have not been loaded yet.")]
      : [errorAt(path, "unknown_calendar", whyNoCalendar(name, dayLists))];
  });
}

export function whyNoCalendar(name: string, { calendarNames = [], howToAdd }: DayLists): string {
  const choices = calendarNames.length > 0 ? suggest(name, calendarNames) : undefined;
  const fixes = nearest(name, calendarNames) === undefined ? [choices, howToAdd] : [choices];
  return [`There is no calendar ${quote(name)}.`, ...fixes].filter(Boolean).join(" ");
}

/** Those of a question's automation, and of the automations that it calls. */
export function dayUsesOfQuestion(request: unknown): DayUse[] {
  if (!isObject(request)) return [];
  const called = Array.isArray(request.called) ? request.called.slice(0, LIMITS.automationsPerPublish) : [];
  return [request.automation, ...called].flatMap(dayUsesIn);
}
