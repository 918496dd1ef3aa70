import type { Scope } from "../expression/expression.ts";
import { Outline } from "../expression/outline.ts";
import type { Template } from "../expression/template.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const NEEDS_QUOTES = /[",;\t\r\n]/;
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** A spreadsheet takes what starts with certain signs for a formula, even in quotes. An apostrophe keeps it text. */
export function withoutFormula(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

/** Only the author's text makes cells and rows. `guard` may change each cell that holds a mapped value. */
export function renderCsv(template: Template, scope: Scope, guard: (cell: string) => string = String): string {
  const outline = new Outline(template, scope);
  const delimiter = delimiterOf(outline.text);
  let csv = "";
  for (const { 0: written, index } of outline.text.matchAll(cellsBetween(delimiter))) {
    const end = index + written.length;
    if (!outline.hasValueBefore(end)) continue;
    csv += outline.take(index, String);
    const isQuoted = isInQuotes(written);
    const filled = outline.take(end, ({ text }) => (isQuoted ? text.replaceAll('"', '""') : text));
    csv += writeCell(guard(isQuoted ? unquoted(filled) : filled), isQuoted, delimiter);
  }
  return csv + outline.take(outline.text.length, String);
}

/** For a file that is whole already. A cell that `guard` leaves alone stays as it is written. */
export function guardCells(csv: string, guard: (cell: string) => string): string {
  const delimiter = delimiterOf(csv);
  return csv.replace(cellsBetween(delimiter), (written) => {
    // A spreadsheet joins what is in quotes with what follows them.
    const cell = written.startsWith('"') ? written.slice(1).replace(/"("?)/g, "$1") : written;
    const guarded = guard(cell);
    return guarded === cell ? written : writeCell(guarded, written.startsWith('"'), delimiter);
  });
}

/** The most frequent one outside quotes. */
function delimiterOf(csv: string): string {
  const bare = csv.replace(/"[^"]*"/g, "");
  const counts = DELIMITERS.map((each) => bare.split(each).length);
  return DELIMITERS[counts.indexOf(Math.max(...counts))] as string;
}

function cellsBetween(delimiter: string): RegExp {
  return new RegExp(`(?: *(?:"[^"]*")+)[^${delimiter}\\r\\n]*|[^${delimiter}\\r\\n]+`, "g");
}

function isInQuotes(written: string): boolean {
  return /^ *".*" *$/s.test(written);
}

function unquoted(written: string): string {
  return written.trim().slice(1, -1).replaceAll('""', '"');
}

function writeCell(cell: string, isQuoted: boolean, delimiter: string): string {
  return isQuoted || NEEDS_QUOTES.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
