// One file may hold the days of many countries, or days that are not off. Which rows count is the user's to say.
import { ALL_ROWS, type Choices, listValues } from "../../core/days/file-choices.ts";
import { LIMITS } from "../../core/limits.ts";
import { plural, quote } from "../../core/wording.ts";
import { CalendarFault, OpenQuestion, type Reading } from "./reading.ts";

/** Something in which rows can differ, such as a column. */
export interface Trait<Row> {
  /** The first is the one to show. */
  names: string[];
  /**
   * A row with no "place" holds everywhere. A "sort" tells days off from others.
   * A "group" is asked about only if days repeat under it, and the rest only filter.
   */
  kind: "place" | "sort" | "group" | "other";
  valuesOf(row: Row): string[];
}

const EVERYWHERE = /^(|-|\*|all|alle|any|national|nationwide|federal|global|everywhere|bundesweit|null|none|n\/a)$/i;

/** A cell may list several. */
export function placesIn(cell: string, isList = true): string[] {
  if (EVERYWHERE.test(cell)) return [""];
  const places = isList && !/\b(except|außer|not)\b/i.test(cell) ? cell.split(/[,;|]/) : [cell];
  return places.map((place) => place.trim()).filter(Boolean);
}

/** Without what differs from one typist to the next. */
function folded(text: string): string {
  return text.normalize("NFKC").trim().replace(/\s+/g, " ").replace(/\.$/, "").toLowerCase();
}

/** Keeps the rows that were chosen. Throws a question if a further choice would change the days. */
export function chooseRows<Row>(
  all: Row[],
  traits: Trait<Row>[],
  dayOf: (row: Row) => string,
  choices: Choices,
  reading: Reading,
): Row[] {
  const chosen = chosenValues(all, traits, choices);
  const rows = all.filter((row) =>
    [...chosen].every(([trait, values]) => values.has(ALL_ROWS) || isAmong(values, trait, trait.valuesOf(row))),
  );
  if (rows.length < all.length)
    reading.notes.push(`Left out ${plural(all.length - rows.length, "row")} by your choice.`);
  const settled = rows.map((row) => JSON.stringify([...chosen.keys()].map((trait) => trait.valuesOf(row))));
  const days = rows.map(dayOf);
  for (const trait of traits.filter((each) => each.kind !== "other" && !chosen.has(each))) {
    const cells = rows.map((row) => trait.valuesOf(row).map(folded));
    if (!isOpen(trait, cells, days, settled)) continue;
    const [column = ""] = trait.names;
    const values = distinctValues(rows, trait);
    const listed = listValues(values.filter(Boolean)) + (values.includes("") ? ", and some have none" : "");
    const message = `The rows differ in ${columnInWords(column)} (${listed}), and would all be days off.`;
    throw new OpenQuestion("ambiguous_rows", message, {
      option: "rows",
      column,
      values: values.slice(0, LIMITS.calendarChoices),
    });
  }
  return rows;
}

function isAmong<Row>(wanted: Set<string>, { kind }: Trait<Row>, values: string[]): boolean {
  return values.some((value) => wanted.has(folded(value)) || (kind === "place" && value === ""));
}

/** The lists have an item for each row. `settled` is what a row has in the columns that were chosen by. */
function isOpen<Row>({ kind }: Trait<Row>, cells: string[][], days: string[], settled: string[]): boolean {
  const keys = cells.map((values) => values.join());
  // A country's name says nothing new once its code is chosen.
  if (pairCount(settled, keys) === new Set(settled).size) return false;
  const dayCount = new Set(days).size;
  if (kind === "group") {
    const places = days.map((day, index) => day + settled[index]);
    const repeats = pairCount(places, keys) - new Set(places).size;
    if (repeats < Math.max(2, dayCount / 10) || new Set(keys).size > keys.length / 3) return false;
  }
  const daysByValue = new Map<string, Set<string>>();
  for (const [index, values] of cells.entries()) {
    for (const value of values)
      daysByValue.set(value, (daysByValue.get(value) ?? new Set<string>()).add(days[index] as string));
  }
  return [...daysByValue.values()].some(({ size }) => size < dayCount);
}

function pairCount(firsts: string[], seconds: string[]): number {
  return new Set(firsts.map((first, index) => `${first}\n${seconds[index]}`)).size;
}

function distinctValues<Row>(rows: Row[], trait: Trait<Row>): string[] {
  const spellings = new Map(
    rows
      .flatMap((row) => trait.valuesOf(row))
      .reverse()
      .map((value) => [folded(value), value]),
  );
  return [...spellings.keys()].sort().map((key) => spellings.get(key) as string);
}

function chosenValues<Row>(rows: Row[], traits: Trait<Row>[], choices: Choices): Map<Trait<Row>, Set<string>> {
  const chosen = new Map<Trait<Row>, Set<string>>();
  const present = new Map<Trait<Row>, string[]>();
  for (const choice of choices.rows ?? []) {
    const [name = "", value] = choice.split(/=(.*)/s);
    if (value === undefined) throw badChoice(`${quote(choice)} chooses no rows. Write as in "country=DE".`);
    const trait = named(traits, name, choices);
    if (trait === undefined) continue;
    const values = present.get(trait) ?? distinctValues(rows, trait);
    present.set(trait, values);
    const isAlways = value === ALL_ROWS || (value === "" && trait.kind === "place");
    if (!isAlways && !values.some((each) => folded(each) === folded(value))) {
      throw badChoice(`No row has ${quote(value)} in ${columnInWords(name)}. They have ${listValues(values)}.`);
    }
    chosen.set(trait, (chosen.get(trait) ?? new Set<string>()).add(folded(value)));
  }
  return chosen;
}

/** A heading wins over a number, since a heading may be a year. */
export function named<Column extends { names: string[] }>(
  columns: Column[],
  name: string,
  { isShared }: Choices,
): Column | undefined {
  const found =
    columns.find(({ names }) => folded(names[0] ?? "") === folded(name)) ??
    columns.find(({ names }) => names.includes(name.trim()));
  if (found || isShared) return found;
  const others = listValues(columns.map(({ names }) => names[0] ?? ""));
  throw badChoice(
    `${quote(name)} is no column to choose here. ${others ? `Use one of ${others}.` : "The file has none."}`,
  );
}

function columnInWords(name: string): string {
  return /^\d\d?$/.test(name) ? `column ${name}` : quote(name);
}

export function badChoice(message: string): CalendarFault {
  return new CalendarFault(message, undefined, "invalid_choice");
}
