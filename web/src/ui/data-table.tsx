import { Text, VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./data-table.module.css";

export interface Column<Row> {
  title: string;
  /** Columns without one share what is left. */
  width?: string;
  /** For a column of buttons. */
  isTitleHidden?: boolean;
  /** Its cells mean nothing alone, as a bare date does, so on a phone they repeat the title. */
  needsTitle?: boolean;
  cell: (row: Row) => ReactNode;
}

interface DataTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row) => string | number;
}

/** On a phone each row is a card, with no column titles above it. */
export function DataTable<Row>({ label, columns, rows, keyOf }: DataTableProps<Row>): ReactNode {
  return (
    <div className={classes.frame}>
      <table className={classes.table} aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, width, isTitleHidden }) => (
              <th key={title} scope="col" style={{ width }}>
                {isTitleHidden ? <VisuallyHidden>{title}</VisuallyHidden> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ title, needsTitle, cell }) => (
                <td key={title} data-title={needsTitle ? title : undefined}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The quieter second line of a cell. */
export function Remark({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="xs" c="dimmed" lineClamp={2}>
      {children}
    </Text>
  );
}
