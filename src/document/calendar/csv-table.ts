// Finds the table among a file's titles and footers, and its headings if it has any.
import { LIMITS } from "../../core/limits.ts";
import { quote } from "../../core/wording.ts";
import { withDatesJoined } from "./csv-date-parts.ts";
import { ROWS_SAMPLED, type Row, rowOf, rowsIn, tooLarge, wordsOf } from "./csv-rows.ts";
import { CalendarFault, type Reading } from "./reading.ts";
import { notADate } from "./written-date.ts";

export interface Column {
  index: number;
  /** Its heading, unless that is missing or repeated, and its number. */
  names: string[];
  words: string;
  hasDates: boolean;
}

export interface Table {
  columns: Column[];
  rows: Row[];
}

const DATE_HEADING = /\b(date|day|tag|start|begin|first|from|von|beginnt)\b|datum/;
/** As in "Exported, 2026-11-30". */
const STAMP =
  /^(last )?(exported|created|updated|modified|generated|printed|as of|stand|erstellt|gedruckt)( (on|at|am))?$/;
const LINES_NOTED = 10;

export function tableIn(text: string, reading: Reading): Table {
  const all = withDatesJoined(rowsIn(text)).filter((row) => !isStamp(row));
  const firstDated = all.findIndex(({ dates }) => dates.size > 0);
  if (firstDated < 0) throw whyNoDates(all);

  const headed = headingsAt(all, firstDated);
  const headings = all[headed]?.cells ?? [];
  const top = headed < 0 ? firstRowAt(all, firstDated) : headed + 1;
  const body = all.slice(top).filter(({ cells }) => cells.join() !== headings.join());
  const dated = new Set(body.flatMap(({ dates }) => [...dates.keys()]));
  // A mistyped date at the end must not pass for a footer.
  const last = body.findLastIndex(
    ({ cells, dates }) => dates.size > 0 || cells.some((cell, index) => dated.has(index) && /^\d/.test(cell)),
  );
  const note = (rows: Row[], why: string): void => {
    for (const { line, cells } of rows.slice(0, LINES_NOTED)) {
      reading.notes.push(`Line ${line} ${why}, and is left out: ${quote(cells.filter(Boolean).join(" "))}`);
    }
    if (rows.length > LINES_NOTED) reading.notes.push(`The same holds for ${rows.length - LINES_NOTED} more lines.`);
  };
  note(
    all.slice(0, top).filter(({ dates }) => dates.size > 0),
    "stands above the headings",
  );
  note(body.slice(last + 1), "has no date");

  const rows = body.slice(0, last + 1);
  return isList(headings, rows) ? tableOf([], rows.flatMap(oneDateEach)) : tableOf(headings, rows);
}

function tableOf(headings: string[], rows: Row[]): Table {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), headings.length);
  if (width > LIMITS.calendarColumns) throw tooLarge(LIMITS.calendarColumns, "columns");
  const dated = new Set(rows.flatMap(({ dates }) => [...dates.keys()]));
  const words = headings.map(wordsOf);
  const columns = Array.from({ length: width }, (_, index): Column => {
    const [heading = "", own = ""] = [headings[index], words[index]];
    const isName = own !== "" && !heading.includes("=") && words.indexOf(own) === words.lastIndexOf(own);
    return { index, names: [...(isName ? [heading] : []), String(index + 1)], words: own, hasDates: dated.has(index) };
  });
  return { columns, rows };
}

function isStamp({ cells, dates }: Row): boolean {
  const filled = cells.filter(Boolean);
  return dates.size === 1 && filled.length === 2 && STAMP.test(wordsOf(filled[0] as string));
}

/** The index of the row of headings, or -1. */
function headingsAt(rows: Row[], firstDated: number): number {
  const isOverDates = (index: number, fits: (cell: string) => boolean): boolean =>
    rows[index]?.dates.size === 0 &&
    rows
      .slice(index + 1, index + ROWS_SAMPLED)
      .some(({ dates }) => [...dates.keys()].some((column) => fits(rows[index]?.cells[column] ?? "")));
  const named = [...rows.slice(0, ROWS_SAMPLED).keys()].filter((index) =>
    isOverDates(index, (cell) => DATE_HEADING.test(wordsOf(cell))),
  );
  // A title can hold a heading's word too, so the row nearest to the dates counts.
  const nearest = firstDated - 1;
  const isWide = (index: number): boolean => (rows[index]?.cells.filter(Boolean).length ?? 0) > 1;
  const isPlain = isOverDates(nearest, (cell) => /^\p{L}|^\d{4}$/u.test(cell));
  const above = named.findLast((index) => index < firstDated);
  // Under plain headings, a row such as "TBD,Outing" is a day that lacks its date.
  if (above !== undefined && isWide(above)) return above;
  if (isPlain && isWide(nearest)) return nearest;
  // A title with a date of its own may stand above the headings. Several such rows are days.
  const below = named.find((index) => rows.slice(0, index).filter(({ dates }) => dates.size > 0).length === 1);
  return above ?? below ?? (isPlain ? nearest : -1);
}

/** A mistyped date at the top must not pass for a title. */
function firstRowAt(rows: Row[], firstDated: number): number {
  const [column = 0] = rows[firstDated]?.dates.keys() ?? [];
  return rows.findIndex(({ cells }, index) => index === firstDated || /^\d[\d./-]*$/.test(cells[column] ?? ""));
}

/** Three dates side by side are no range. With no headings, and nothing to set columns apart, they are just days. */
function isList(headings: string[], rows: Row[]): boolean {
  if (headings.filter(Boolean).length > 1 || !rows.some(({ dates }) => dates.size > 2)) return false;
  return (
    rows.length === 1 ||
    rows.every(({ cells, dates }) => cells.every((cell, index) => dates.has(index) || !/^\p{L}/u.test(cell)))
  );
}

function oneDateEach({ line, cells, dates }: Row): Row[] {
  const isName = (cell: string, index: number): boolean => !dates.has(index) && /^\p{L}/u.test(cell);
  const names = cells.filter(isName);
  // Several names belong to several days, and which to which is not told.
  const name = names.length === 1 ? names : [];
  return cells.filter((cell, index) => cell !== "" && !isName(cell, index)).map((cell) => rowOf(line, [cell, ...name]));
}

function whyNoDates(rows: Row[]): CalendarFault {
  const found = rows.flatMap(({ cells, line }) =>
    cells.filter((cell) => /^\d/.test(cell)).map((cell) => ({ cell, line })),
  );
  // A running number is the least likely to be meant as a date.
  const suspect = found.find(({ cell }) => !/^\d{1,4}$/.test(cell)) ?? found[0];
  return suspect
    ? notADate(suspect.cell, suspect.line)
    : new CalendarFault("The file has no dates. Give one a row, as in 2027-12-24,Christmas Eve");
}
