// Text into rows of cells, with whichever delimiter it has.
// This build of the parser brings its own Buffer, and so runs in browsers too.
import { CsvError, parse } from "csv-parse/browser/esm/sync";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { CalendarFault } from "./reading.ts";
import { type WrittenDate, writtenDate } from "./written-date.ts";

export interface Row {
  line: number;
  cells: string[];
  /** By the index of its cell. */
  dates: Map<number, WrittenDate>;
}

export const ROWS_SAMPLED = 30;
const CHARACTERS_SAMPLED = 65_536;
const DELIMITERS = [",", ";", "\t", "|"];
/** A heading or a running number may start with "#" too. */
const COMMENT = /^#(?:[ #]|\d{4}-|\d\d?[./])/;

/** What is drawn around a pasted table. */
const RULED_LINE = /^([-=:+]*|```\w*)$/;

export function rowOf(line: number, cells: string[]): Row {
  const dates = new Map<number, WrittenDate>();
  for (const [index, cell] of cells.entries()) {
    const date = writtenDate(cell, line);
    if (date) dates.set(index, date);
  }
  return { line, cells, dates };
}

export function rowsIn(text: string): Row[] {
  if (text.trimEnd().split("\n", LIMITS.calendarLines + 1).length > LIMITS.calendarLines) {
    throw tooLarge(LIMITS.calendarLines, "lines");
  }
  const rows = rowsOf(text, delimiterOf(text));
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  if (rows.length * width > LIMITS.calendarCells) throw tooLarge(LIMITS.calendarCells, "cells");
  return rows;
}

export function tooLarge(limit: number, things: string): CalendarFault {
  return new CalendarFault(
    `The file has more than ${formatCount(limit)} ${things}. Remove some.`,
    undefined,
    "too_large",
  );
}

function rowsOf(text: string, delimiter: string, most?: number): Row[] {
  const rows: Row[] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      skip_records_with_empty_values: true,
      to: most ?? null,
      on_record: (record: string[], { lines }) => {
        const [first = ""] = record;
        if (first.startsWith("#") && (record.length === 1 || COMMENT.test(first))) return null;
        const cells = record.map((cell) => cell.trim());
        if (cells.every((cell) => RULED_LINE.test(cell))) return null;
        rows.push(rowOf(lines, cells.length === 1 ? splitAtBlanks(cells[0] as string) : cells));
        return record;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A sample is read with each delimiter in turn, most of which are wrong.
    if (most !== undefined) return rows;
    const message = "A quotation mark is opened and never closed. Close or remove it.";
    throw new CalendarFault(message, (rows.at(-1)?.line ?? 0) + 1);
  }
  return rows;
}

/** As people type a list: dates with blanks between them, or a date and then its name. */
function splitAtBlanks(line: string): string[] {
  const words = line.split(/\s+/);
  const [first = ""] = words;
  if (words.length === 1 || !writtenDate(first, 0) || writtenDate(line, 0)) return [line];
  if (words.every((word) => writtenDate(word, 0))) return words;
  const name = line.slice(first.length).replace(/^[\s:–-]+/, "");
  // More digits could be the end of a range, and a delimiter the end of a cell.
  return /\d[./:-]\d|^(\d+\b(?!\. ?\p{L})|(to|until|bis)\b)|[;\t|]/iu.test(name) ? [line] : [first, name];
}

/** The one that sets the most dates apart, and of those the one that gives the most cells. */
function delimiterOf(text: string): string {
  const scored = DELIMITERS.map((delimiter) => {
    const sample = rowsOf(text.slice(0, CHARACTERS_SAMPLED), delimiter, ROWS_SAMPLED);
    const dated = sample.filter(({ dates }) => dates.size > 0);
    return { delimiter, rows: dated.length, cells: (dated[0] ? dated : sample).flatMap(({ cells }) => cells).length };
  });
  // A date such as "Dec 25, 2027" in a list of one column is whole only if commas do not count.
  return scored.reduce((best, each) => ((each.rows - best.rows || each.cells - best.cells) > 0 ? each : best))
    .delimiter;
}

/** A heading in lower case, with blanks between its words. */
export function wordsOf(heading: string): string {
  return heading
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[\s_.:*#-]+/g, " ")
    .trim();
}
