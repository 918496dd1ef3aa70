import { type Line, type Span, styled, textOf } from "../output.ts";

const GAP = 2;

/** Lines up columns. The last cell of a row may be of any length, and a column with no values is left out. */
export function table(rows: Span[][], headings?: string[]): Line[] {
  const isUsed: boolean[] = [];
  for (const row of rows) for (const [column, cell] of row.entries()) isUsed[column] ||= textOf(cell) !== "";
  const all = headings ? [headings.map((heading) => styled("dim", heading.toUpperCase())), ...rows] : rows;
  const shown = all.map((row) => row.filter((_cell, column) => isUsed[column]));

  const widths: number[] = [];
  for (const row of shown) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, textOf(cell).length);
  }
  const padding = (cell: Span, column: number): string => " ".repeat((widths[column] ?? 0) - textOf(cell).length + GAP);
  return shown.map((row) =>
    row.flatMap((cell, column) => (column < row.length - 1 ? [cell, padding(cell, column)] : cell)),
  );
}
