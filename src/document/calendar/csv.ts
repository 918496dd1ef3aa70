// This build of the parser brings its own Buffer, and so runs in browsers too.
import { CsvError, parse } from "csv-parse/browser/esm/sync";
import { DAY } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import { CalendarFault, Reading } from "./reading.ts";
import { type DateOrder, dateOf, isWeekday, orderOf, type WrittenDate, writtenDate } from "./written-date.ts";

interface Row {
  line: number;
  cells: string[];
}

/** Each is a cell's index, or -1. */
type Columns = Record<keyof typeof HEADINGS, number>;

const DELIMITERS = [",", ";", "\t", "|"];
const ROWS_SAMPLED = 30;

/** In English and German, with those of Outlook's and Google Calendar's own files. The first that is found counts. */
const HEADINGS = {
  start: [/^(start|begin|first)( ?(date|day))?$|^(from|von|beginnt am)$/, /^(date|datum|day|tag)$/, /\bdate\b|datum/],
  end: [/^(end|last)( ?(date|day))?$|^(to|until|through|bis|ende|endet am)$/],
  startTime: [/^(start time|beginnt um)$/],
  endTime: [/^(end time|endet um)$/],
  isAllDay: [/^(all day( event)?|ganzt.giges ereignis)$/],
  name: [
    /^(name|subject|title|summary|betreff)$/,
    /\bname\b|holiday|reason|occasion|anlass|feiertag|description|bezeichnung/,
  ],
};
/** Only over a column of dates do these words mean an end. */
const LOOSE_END = /\b(end(s|ing|e|datum)?|to|until|till|through|bis|letzter)\b/;
const MIDNIGHT = /^(0?0:00(:00)?|12:00(:00)?\s?am)$/i;

export function readCsv(text: string, givenOrder: DateOrder | undefined): Reading {
  const reading = new Reading();
  const { columns, rows, notes } = findTable(rowsOf(text, delimiterOf(text)));
  reading.notes.push(...notes);
  const last = rows.findLastIndex(
    ({ cells }) => cells.some((cell) => writtenDate(cell, 0)) || /^\d/.test(cells[columns.start] ?? ""),
  );
  for (const { line, cells } of rows.slice(last + 1)) {
    reading.notes.push(`Line ${line} has no date, and is left out: ${quote(cells.filter(Boolean).join(" "))}`);
  }
  const entries = rows.slice(0, last + 1).map((row) => ({
    row,
    start: dateIn(row, columns.start),
    end: row.cells[columns.end] ? dateIn(row, columns.end) : undefined,
  }));
  const order = givenOrder ?? orderOf(entries.flatMap(({ start, end }) => (end ? [start, end] : [start])));
  let timed = 0;
  for (const { row, start, end = start } of entries) {
    if (hasTimeOfDay(row, columns)) {
      timed++;
      continue;
    }
    const [first, final] = [dateOf(start, order), dateOf(end, order)];
    if (final < first)
      throw new CalendarFault(`${quote(end.text)} is before ${quote(start.text)}. Swap them.`, row.line);
    // Outlook ends an entry at the midnight after its last day.
    const endsAtMidnight = final > first && MIDNIGHT.test(row.cells[columns.endTime] ?? "");
    reading.add(first, endsAtMidnight ? final : final + DAY, row.cells[columns.name] ?? "", row.line);
  }
  reading.noteTimedEvents(timed);
  return reading;
}

function hasTimeOfDay({ cells }: Row, columns: Columns): boolean {
  const [isAllDay, startTime] = [cells[columns.isAllDay], cells[columns.startTime]];
  if (isAllDay) return /^(false|no|0|aus|falsch|nein)$/i.test(isAllDay);
  return !!startTime && !MIDNIGHT.test(startTime);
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
      on_record: (cells: string[], { lines }) => {
        if (!cells[0]?.startsWith("#") || cells.length > 1)
          rows.push({ line: lines, cells: cells.map((cell) => cell.trim()) });
        return cells;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A sample is read with each delimiter in turn, most of which are wrong.
    if (most !== undefined) return rows;
    throw new CalendarFault(
      "A quotation mark is opened and never closed. Close or remove it.",
      (rows.at(-1)?.line ?? 0) + 1,
    );
  }
  return rows;
}

/** The one that sets the most dates apart, and of those the one that gives the most cells. */
function delimiterOf(text: string): string {
  const scored = DELIMITERS.map((delimiter) => {
    const sample = rowsOf(text, delimiter, ROWS_SAMPLED);
    const dated = sample.filter((row) => dateColumnsOf(row).length > 0);
    return { delimiter, rows: dated.length, cells: (dated[0] ? dated : sample).flatMap(({ cells }) => cells).length };
  });
  // A date such as "Dec 25, 2027" in a list of one column is whole only if commas do not count.
  return scored.reduce((best, each) => ((each.rows - best.rows || each.cells - best.cells) > 0 ? each : best))
    .delimiter;
}

function dateColumnsOf({ cells, line }: Row): number[] {
  return cells.flatMap((cell, index) => (writtenDate(cell, line) ? [index] : []));
}

/** Titles may stand above the headings, and the headings may be missing. */
function findTable(all: Row[]): { columns: Columns; rows: Row[]; notes: string[] } {
  const headed = all.slice(0, ROWS_SAMPLED).flatMap((row, index) => {
    const columns = columnsUnder(row, all.slice(index + 1, index + ROWS_SAMPLED));
    return columns ? [{ columns, index, text: row.cells.join() }] : [];
  });
  const firstDated = all.findIndex((row) => dateColumnsOf(row).length > 0);
  // A title can hold a heading's word too, so the one nearest to the dates counts.
  const heading = headed.findLast(({ index }) => index < firstDated) ?? headed[0];
  if (heading) {
    const rows = all.slice(heading.index + 1).filter(({ cells }) => cells.join() !== heading.text);
    const { start, end } = heading.columns;
    const unread = new Set(
      rows
        .slice(0, ROWS_SAMPLED)
        .flatMap(dateColumnsOf)
        .filter((at) => at !== start && at !== end),
    );
    const notes = [...unread].map(
      (at) => `The dates under ${quote(all[heading.index]?.cells[at] ?? "")} are left out.`,
    );
    return { columns: withName(heading.columns, rows), rows, notes };
  }
  const first = all[firstDated];
  if (first === undefined) {
    for (const { cells, line } of all) {
      const suspect = cells.find((cell) => /^\d/.test(cell));
      if (suspect) throw notADate(suspect, line);
    }
    throw new CalendarFault("The file has no dates. Give one a row, as in 2027-12-24,Christmas Eve");
  }
  const [start = 0, end = -1] = dateColumnsOf(first);
  // A mistyped date at the top must not pass for a title.
  const top = all.findIndex(({ cells }, index) => index === firstDated || /^\d[\d./-]*$/.test(cells[start] ?? ""));
  const rows = all.slice(top);
  const later = end < 0 ? rows.map(dateColumnsOf).find((each) => each[0] === start && each.length > 1)?.[1] : end;
  const columns = withName({ start, end: later ?? -1, startTime: -1, endTime: -1, isAllDay: -1, name: -1 }, rows);
  return { columns, rows, notes: later ? ["Two dates in a row are read as a first and a last day."] : [] };
}

function columnsUnder(row: Row, below: Row[]): Columns | undefined {
  if (dateColumnsOf(row).length > 0) return undefined;
  const words = row.cells.map((cell) => cell.toLowerCase().replace(/[\s_-]+/g, " "));
  const dated = new Set(below.flatMap(dateColumnsOf));
  const find = (patterns: RegExp[], fits: (index: number) => boolean = () => true): number =>
    patterns
      .map((pattern) => words.findIndex((word, index) => pattern.test(word) && fits(index)))
      .find((index) => index >= 0) ?? -1;
  const plainEnd = find(HEADINGS.end);
  const end = plainEnd < 0 && dated.size > 1 ? find([LOOSE_END], (index) => dated.has(index)) : plainEnd;
  const start = find(HEADINGS.start, (index) => dated.has(index) && index !== end);
  if (start < 0) return undefined;
  const name = find(HEADINGS.name, (index) => !dated.has(index));
  return {
    start,
    end,
    name,
    startTime: find(HEADINGS.startTime),
    endTime: find(HEADINGS.endTime),
    isAllDay: find(HEADINGS.isAllDay),
  };
}

/** Without a heading for it, the name is in the first column that holds words. */
function withName(columns: Columns, rows: Row[]): Columns {
  if (columns.name >= 0) return columns;
  const isWords = (cell: string): boolean => /\p{L}/u.test(cell) && !writtenDate(cell, 0) && !isWeekday(cell);
  const found = rows.map(({ cells }) => cells.findIndex((cell, index) => index !== columns.start && isWords(cell)));
  return { ...columns, name: found.find((index) => index >= 0) ?? -1 };
}

function dateIn({ cells, line }: Row, column: number): WrittenDate {
  const cell = cells[column] ?? "";
  const date = writtenDate(cell, line);
  if (date) return date;
  throw cell === ""
    ? new CalendarFault("This row has no date. Add one, or remove the row.", line)
    : notADate(cell, line);
}

function notADate(cell: string, line: number): CalendarFault {
  // A spreadsheet's own count of days.
  const isSerial = /^\d{5}$/.test(cell);
  const isRange = /[\d.](?: (?:-|to|bis) | ?– ?)\d/.test(cell);
  const fix = isSerial
    ? "Format the column as dates, and save the file again."
    : isRange
      ? 'Put the last day in a column of its own, headed "end".'
      : "Write it as in 2027-12-24.";
  return new CalendarFault(`${quote(cell)} is not a date. ${fix}`, line);
}
