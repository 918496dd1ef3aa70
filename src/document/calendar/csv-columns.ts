// Which columns of a table hold the days. Headings may be English or German, or those of Outlook and Google Calendar.
import { type Choices, listValues } from "../../core/days/file-choices.ts";
import { quote } from "../../core/wording.ts";
import type { Row } from "./csv-rows.ts";
import type { Column, Table } from "./csv-table.ts";
import { OpenQuestion, type Reading } from "./reading.ts";
import { badChoice, named } from "./row-choice.ts";
import { isSameDay, notADate } from "./written-date.ts";

export interface DayColumns {
  starts: Column[];
  end: Column | undefined;
}

const START = /\b(start(s|ing|datum|date)?|begin(s|n|nt|ning)?|first|from|von|ab|anfang|erster)\b/;
const END = /\b(end(s|ing|e|et|datum|date)?|last|to|until|till|through|thru|bis|letzter)\b/;
/** Beside any column of dates these mean an end. The looser words need a start beside them. */
const PLAIN_END = /^((end|last)( ?(date|day))?|to|until|through|bis|ende|enddatum)$/;
const PLAIN_START = /^((start|holiday) ?)?(date|datum)$|^(start|from|von)$/;
const MOVE = /\b(moved?|postponed|shifted|swapped|transferred|verschoben|verlegt)\b/;
/** These tell of the row, and not of its day. */
const BOOKKEEPING = /\b(created|updated|modified|changed|added|exported|reminder|erstellt|geändert|erinnerung)/;

export function headed({ columns }: Table, heading: RegExp): Column | undefined {
  return columns.find(({ words }) => heading.test(words));
}

/** Throws a question unless the headings or the user say which dates are the days. */
export function dayColumnsOf(table: Table, choices: Choices, reading: Reading): DayColumns {
  const dated = table.columns.filter(({ hasDates }) => hasDates);
  const meant = dated.filter(({ words }) => !BOOKKEEPING.test(words));
  const candidates = meant.length > 0 ? meant : dated;
  const chosenEnd = choices.end_column === undefined ? undefined : named(dated, choices.end_column, choices);
  const chosen = [...new Set(choices.column?.flatMap((name) => named(dated, name, choices) ?? []))];
  const range = rangeIn(table, candidates);
  const others = candidates.filter((column) => column !== (chosenEnd ?? range?.end));
  const starts = chosen.length > 0 ? chosen : withoutCopies(others, table.rows);
  if (chosen.length === 0 && starts.length !== 1) {
    const values = candidates.map(({ names }) => names[0] as string);
    const message = `The columns ${listValues(values)} hold dates, and no heading says which are days off or that they are a start and an end.`;
    throw new OpenQuestion("ambiguous_column", message, { option: "column", values });
  }
  if (chosen.length === 0) assertNoUnreadDates(table, starts);
  if (chosenEnd && (starts.length > 1 || starts.includes(chosenEnd))) {
    throw badChoice("A range takes one column for its first day, and another for its last.");
  }
  const end = chosenEnd ?? (starts.length === 1 && starts[0] === range?.start ? range?.end : undefined);
  for (const column of dated.filter((each) => each !== end && !starts.includes(each))) {
    if (chosen.length > 0 || !candidates.includes(column))
      reading.notes.push(`The dates under ${quote(column.names[0])} are left out.`);
  }
  return { starts, end };
}

/** If no cell under "Date" can be read, another column of dates must not take its place. */
function assertNoUnreadDates({ columns, rows }: Table, starts: Column[]): void {
  if (starts.some(({ words }) => PLAIN_START.test(words))) return;
  for (const { index } of columns.filter(({ words, hasDates }) => !hasDates && PLAIN_START.test(words))) {
    const row = rows.find(({ cells }) => /\d.{3}|.{3}\d/.test(cells[index] ?? ""));
    if (row) throw notADate(row.cells[index] as string, row.line);
  }
}

function rangeIn({ columns }: Table, dated: Column[]): { start: Column; end: Column } | undefined {
  const lasting = dated.filter(({ words }) => !MOVE.test(words));
  // With no date under it, an end is still checked for what it does hold.
  const plainEnd = columns.find(({ words }) => PLAIN_END.test(words));
  const ends = lasting.filter(({ words }) => END.test(words));
  const starts = lasting.filter((column) => START.test(column.words) && !ends.includes(column));
  if (starts.length > 1 || ends.length > 1) return undefined;
  const end = starts.length === 1 ? (ends[0] ?? plainEnd) : plainEnd;
  const start = starts[0] ?? lasting.find((column) => column !== end);
  return start && end && { start, end };
}

/** Tables for databases give one date in several spellings. One whose order is plain is kept. */
function withoutCopies(columns: Column[], rows: Row[]): Column[] {
  const isOpen = ({ index }: Column): boolean => rows.some(({ dates }) => dates.get(index)?.isOpen);
  const kept = columns.find((column) => !isOpen(column)) ?? columns[0];
  const isCopy = ({ index }: Column): boolean =>
    rows.every(({ dates }) => isSameDay(dates.get(index), dates.get(kept?.index ?? -1)));
  return kept && columns.every((column) => column === kept || isCopy(column)) ? [kept] : columns;
}
