import { Text, VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./data-table.module.css";

export interface Column<Row> {
  title: string;
  /** Columns without one share what is left. */
  width?: string;
  /** For a column of buttons. */
  isTitleHidden?: boolean;
  cell: (row: Row) => ReactNode;
}

interface DataTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row) => string | number;
}

/** On a phone it has no column titles, so each cell should make sense without one. */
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
              {columns.map(({ title, cell }) => (
                <td key={title}>{cell(row)}</td>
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
