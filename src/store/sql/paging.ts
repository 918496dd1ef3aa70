import { LIMITS } from "../../core/limits.ts";
import type { Page, PageRequest } from "../page.ts";
import type { RowReader, Sql } from "./sql.ts";

export function cursorOf({ before }: PageRequest): number {
  return before ?? Number.MAX_SAFE_INTEGER;
}

export function charactersOf<Row>(row: Row, large: (keyof Row)[]): number {
  return large.reduce((sum, column) => sum + (row[column] as string).length, 0);
}

/** Reads a query's rows up to the limit, or until they fill a page's share of memory. */
export async function readPage<Row, Item>(
  sql: Sql,
  reader: RowReader<Row, Item>,
  limit: number,
  query: string,
  ...values: unknown[]
): Promise<Page<Item>> {
  const rows = await sql.firstRows<Row>(limit, reader.large, query, ...values);
  const items: Item[] = [];
  let characters = 0;
  for (const row of rows) {
    if (items.length >= limit || characters >= LIMITS.pageBytes)
      return { items, next: reader.cursorOf(rows[items.length - 1] as Row) };
    items.push(reader.read(row));
    characters += charactersOf(row, reader.large);
  }
  return { items, next: null };
}

export async function readItems<Row, Item>(...query: Parameters<typeof readPage<Row, Item>>): Promise<Item[]> {
  return (await readPage(...query)).items;
}

/** The first column of the first row. */
export async function readValue<Value>(sql: Sql, query: string, ...values: unknown[]): Promise<Value | undefined> {
  return (await sql.column<Value>(query, ...values))[0];
}
