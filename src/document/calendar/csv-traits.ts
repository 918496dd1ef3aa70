// The columns beside the dates: which one names the days, and which ones divide the rows.
import type { Row } from "./csv-rows.ts";
import type { Column, Table } from "./csv-table.ts";
import { placesIn, type Trait } from "./row-choice.ts";
import { isWeekday, monthNamed } from "./written-date.ts";

const NAMES = [
  /^(name|subject|title|summary|betreff)$/,
  /\bname\b|holiday|reason|occasion|event|festival|label|anlass|feiertag|description|bezeichnung/,
];

const COUNTRY = /\b(country|nation|land|iso ?\d?|cc)\b|countrycode/;
const PLACE =
  /\b(countries|regions?|states?|provinces?|count(y|ies)|cantons?|kanton|bundesland|subdivisions?|division|territory|jurisdiction|locale|locations?|city|office|site|branch|standort|market|exchange|currency|calendar|employee|team|department)\b/;
const PLACE_CODE = /^[A-Z]{2,3}(-[A-Z\d]{1,3})?$/;
const YES_OR_NO = /^(true|false|yes|no|y|n|0|1|x|ja|nein|wahr|falsch|)$/i;
const DAY_OFF = /holiday|closed|open|work|business|trading|\boff\b|offday|active|feiertag|frei|geschlossen|arbeitstag/;
const NOT_OFF =
  /^((local )?observance|gedenktag|season|optional|restricted|open|cancell?ed|work(ing)? ?day|business day|arbeitstag|(half|short)[ -]?day|early clos(e|ing))( holiday|,.*)?$/i;

const ASKED_FIRST: Trait<Row>["kind"][] = ["place", "sort", "group", "other"];

interface Values extends Column {
  /** Each once. */
  cells: string[];
}

export function wordColumnsOf({ columns, rows }: Table): { name: Column | undefined; traits: Trait<Row>[] } {
  const undated = columns
    .filter(({ hasDates }) => !hasDates)
    .map((column): Values => ({ ...column, cells: [...new Set(rows.map(({ cells }) => cells[column.index] ?? ""))] }));
  const name = nameAmong(undated.filter((column) => !isPlace(column) && column.cells.some(isWords)));
  // A country is asked about before its regions.
  const traits = undated
    .sort((a, b) => Number(COUNTRY.test(b.words)) - Number(COUNTRY.test(a.words)))
    .map((column): Trait<Row> => {
      const kind = column === name ? "other" : kindOf(column);
      // A country's name may have a comma in it.
      const isList = !COUNTRY.test(column.words);
      const valuesIn = (cell = ""): string[] => (kind === "place" ? placesIn(cell, isList) : [cell]);
      return { names: column.names, kind, valuesOf: ({ cells }) => valuesIn(cells[column.index]) };
    });
  return { name, traits: ASKED_FIRST.flatMap((kind) => traits.filter((trait) => trait.kind === kind)) };
}

function nameAmong(columns: Values[]): Values | undefined {
  const naming = columns.filter(({ words }) => !/\b(type|kind|category)\b/.test(words));
  return (
    NAMES.map((heading) => naming.find(({ words }) => heading.test(words))).find(Boolean) ??
    // A column of few values, such as a country, does not name the days if a fuller one follows.
    naming.find(({ cells }) => naming.every((other) => other.cells.length < 2 * cells.length))
  );
}

function kindOf(column: Values): Trait<Row>["kind"] {
  const { words, cells } = column;
  if (DAY_OFF.test(words) && cells.every((cell) => YES_OR_NO.test(cell))) return "sort";
  if (isPlace(column)) return "place";
  if (cells.some((cell) => NOT_OFF.test(cell))) return "sort";
  return cells.some(isWords) ? "group" : "other";
}

function isPlace({ words, cells }: Values): boolean {
  if (COUNTRY.test(words) || PLACE.test(words)) return !/\b(year|week|month|quarter|day|date|holiday)\b/.test(words);
  const filled = cells.filter(Boolean);
  const areCodes = filled.length > 1 && filled.every((cell) => PLACE_CODE.test(cell)) && filled.some(isWords);
  return areCodes && !NAMES.some((heading) => heading.test(words));
}

function isWords(cell: string): boolean {
  return /\p{L}/u.test(cell) && !isWeekday(cell) && !monthNamed(cell) && !YES_OR_NO.test(cell);
}
