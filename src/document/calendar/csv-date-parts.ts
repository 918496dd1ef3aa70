// A date whose year, month and day have columns of their own becomes one cell.
import { ROWS_SAMPLED, type Row, rowOf, wordsOf } from "./csv-rows.ts";
import { monthNamed } from "./written-date.ts";

/** Each is a cell's index. Without `month`, the day's cell names the month too, as in "25 Dec". */
interface Parts {
  year: number;
  month: number | undefined;
  day: number;
  heading: string;
}

const YEAR = /\b(year|yr|yyyy|jahr)\b/;
const MONTH = /\b(month|mon|mm|monat)\b/;
const DAY = /\b(day of (the )?month|day|dd|date|tag|datum)\b/;
const MOST_YEAR_COLUMNS = 10;
const NUMBER = /^\d\d?(\.0?)?$/;

export function withDatesJoined(rows: Row[]): Row[] {
  for (const [index, row] of rows.slice(0, ROWS_SAMPLED).entries()) {
    const groups = partsUnder(row, rows.slice(index + 1, index + ROWS_SAMPLED));
    if (groups.length === 0) continue;
    const join = (each: Row): Row =>
      joined(each, groups, (parts) => (each.cells.join() === row.cells.join() ? parts.heading : dateText(each, parts)));
    return [...rows.slice(0, index), ...rows.slice(index).map(join)];
  }
  return rows.some(({ dates }) => dates.size > 0) ? rows : rows.map(joinedWithoutHeadings);
}

/** The words that are left of a heading, such as "start" or "end", tell which parts belong together. */
function partsUnder({ cells }: Row, below: Row[]): Parts[] {
  const headings = cells.map(wordsOf);
  const rest = (heading: string, part: RegExp): string | undefined =>
    part.test(heading) ? heading.replace(part, "").trim() : undefined;
  const years = [...headings.entries()].filter(([, heading]) => YEAR.test(heading)).slice(0, MOST_YEAR_COLUMNS);
  return years.flatMap(([year, heading]) => {
    const prefix = rest(heading, YEAR);
    const find = (part: RegExp, fits: (cell: string) => boolean): number | undefined => {
      const isIt = (each: string, index: number): boolean =>
        rest(each, part) === prefix && below.some((row) => fits(row.cells[index] ?? ""));
      return headings.some(isIt) ? headings.findIndex(isIt) : undefined;
    };
    const month = find(MONTH, (cell) => NUMBER.test(cell) || monthNamed(cell) > 0);
    const numbered = month === undefined ? undefined : find(DAY, (cell) => /^\d\d?(\.0?|st|nd|rd|th)?$/.test(cell));
    const day = numbered ?? find(DAY, (cell) => rowOf(0, [withYear(cell, "2000")]).dates.size > 0);
    return day === undefined
      ? []
      : [{ year, month: numbered === undefined ? undefined : month, day, heading: `${prefix} date`.trim() }];
  });
}

function withYear(dayAndMonth: string, year: string): string {
  const [, separator] = /^\d\d?([./-])\d\d?\.?$/.exec(dayAndMonth) ?? [];
  return separator ? `${dayAndMonth.replace(/\.$/, "")}${separator}${year}` : `${dayAndMonth} ${year}`;
}

function dateText({ cells }: Row, parts: Parts): string {
  // A table from a data frame writes 12 as 12.0.
  const [year = "", month = "", day = ""] = [parts.year, parts.month ?? -1, parts.day].map((index) =>
    cells[index]?.replace(/(?<=^\d+)(\.0?|st|nd|rd|th)$/, ""),
  );
  if (day === "" && month === "") return "";
  if (parts.month === undefined) return withYear(day, year);
  return `${/^\d\d$/.test(year) ? `20${year}` : year}-${monthNamed(month) || month}-${day}`;
}

function joined(row: Row, groups: Parts[], textOf: (parts: Parts) => string): Row {
  const cells = [...row.cells];
  for (const parts of groups) {
    const text = textOf(parts);
    // A line of words below the table stays as it is.
    if (text !== parts.heading && !/\d/.test(text)) continue;
    // The year stays, to choose rows by.
    if (parts.month !== undefined) cells[parts.month] = "";
    cells[parts.day] = text;
  }
  return rowOf(
    row.line,
    Array.from(cells, (cell) => cell ?? ""),
  );
}

/** As in `2027,12,25`, or in `25,12,2027`, whose order is as open as that of 25/12/2027. */
function joinedWithoutHeadings(row: Row): Row {
  const { cells, line } = row;
  const isPart = (index: number): boolean => /^\d\d?$/.test(cells[index] ?? "") || monthNamed(cells[index] ?? "") > 0;
  const year = cells.findIndex((cell) => /^(19|2\d)\d\d$/.test(cell));
  const isYearFirst = isPart(year + 1) && isPart(year + 2);
  const isYearLast = isPart(year - 1) && isPart(year - 2);
  if (year < 0 || isYearFirst === isYearLast) return row;
  const from = isYearFirst ? year : year - 2;
  const parts = cells.slice(from, from + 3);
  const text = isYearFirst
    ? dateText(row, { year, month: year + 1, day: year + 2, heading: "" })
    : parts.join(parts.some((part) => monthNamed(part) > 0) ? " " : "/");
  return rowOf(line, cells.toSpliced(from, 3, text, "", ""));
}
