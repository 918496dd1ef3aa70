import type { Choices, DateOrder } from "../../core/days/file-choices.ts";
import { DAY } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import { type DayColumns, dayColumnsOf, headed } from "./csv-columns.ts";
import type { Row } from "./csv-rows.ts";
import { type Column, tableIn } from "./csv-table.ts";
import { wordColumnsOf } from "./csv-traits.ts";
import { CalendarFault, Reading } from "./reading.ts";
import { chooseRows } from "./row-choice.ts";
import { dateOf, notADate, orderOf, type WrittenDate } from "./written-date.ts";

const MIDNIGHT = /^(0?0:00(:00)?|12:00(:00)?\s?am)$/i;
/** What tables write for no value. */
const NOTHING = /^(|[-–—]|n\/?a|na[nt]|null|none)$/i;

export function readCsv(text: string, choices: Choices): Reading {
  const reading = new Reading();
  const table = tableIn(text, reading);
  const columns = dayColumnsOf(table, choices, reading);
  const { name, traits } = wordColumnsOf(table);
  const used = [...columns.starts, ...(columns.end ? [columns.end] : [])];
  const datesOf = ({ dates }: Row): WrittenDate[] => used.flatMap(({ index }) => dates.get(index) ?? []);

  const [startTime, endTime, allDay] = [
    headed(table, /^(start time|beginnt um)$/),
    headed(table, /^(end time|endet um)$/),
    headed(table, /^(all day( event)?|ganzt.giges ereignis)$/),
  ];
  const whole = table.rows.filter((row) => isWholeDay(cellOf(row, allDay), cellOf(row, startTime)));
  const dayOf = (row: Row): string =>
    datesOf(row)
      .map((date) => date.text)
      .join();
  const rows = chooseRows(whole, traits, dayOf, choices, reading);
  const spans = rows.flatMap((row) => spansIn(row, columns).map((span) => ({ row, ...span })));
  // The rows that are left out still show how the file writes its dates.
  const order = choices.date_order ?? orderOf(table.rows.flatMap(datesOf), orderInHeadings(used));
  for (const { row, start, end } of spans) {
    const [first, final] = [dateOf(start, order), dateOf(end, order)];
    if (final < first)
      throw new CalendarFault(`${quote(end.text)} is before ${quote(start.text)}. Swap them.`, row.line);
    // Outlook ends an entry at the midnight after its last day.
    const endsAtMidnight = final > first && MIDNIGHT.test(cellOf(row, endTime));
    reading.add(first, endsAtMidnight ? final : final + DAY, cellOf(row, name), row.line);
  }
  reading.noteTimedEvents(table.rows.length - whole.length);
  return reading;
}

function cellOf({ cells }: Row, column: Column | undefined): string {
  return cells[column?.index ?? -1] ?? "";
}

function isWholeDay(allDay: string, startTime: string): boolean {
  return allDay ? !/^(false|no|0|aus|falsch|nein)$/i.test(allDay) : startTime === "" || MIDNIGHT.test(startTime);
}

function spansIn(row: Row, { starts, end }: DayColumns): { start: WrittenDate; end: WrittenDate }[] {
  const dateIn = (column: Column | undefined): WrittenDate | undefined => {
    const [cell, date] = [cellOf(row, column), row.dates.get(column?.index ?? -1)];
    if (date || NOTHING.test(cell)) return date;
    throw notADate(cell, row.line);
  };
  const [firsts, last] = [starts.flatMap((column) => dateIn(column) ?? []), dateIn(end)];
  // Columns of days may differ in length.
  if (firsts.length === 0 && (last || row.dates.size === 0)) {
    throw new CalendarFault("This row has no date. Add one, or remove the row.", row.line);
  }
  return firsts.map((start) => ({ start, end: last ?? start }));
}

/** As in "Date (DD/MM/YYYY)". */
function orderInHeadings(columns: Column[]): DateOrder | undefined {
  const headings = columns.map(({ words }) => words).join("\n");
  if (/\b(dd?|tt)[ /]mm?[ /][yj]/.test(headings)) return "day-first";
  return /\bmm?[ /]dd?[ /]y/.test(headings) ? "month-first" : undefined;
}
