import { LIMITS } from "../../core/limits.ts";
import type { Page, PageRequest } from "../page.ts";
import type { Connection } from "./connection.ts";

/** How the rows of one table become items. */
export interface RowReader<Row, Item> {
  cursorOf(row: Row): number;
  charactersOf(row: Row): number;
  read(row: Row): Item;
}

export function cursorOf({ before }: PageRequest): number {
  return before ?? Number.MAX_SAFE_INTEGER;
}

/** Reads a query's rows up to the limit, or until they fill a page's share of memory. */
export function readPage<Row, Item>(
  connection: Connection,
  reader: RowReader<Row, Item>,
  limit: number,
  sql: string,
  ...values: unknown[]
): Page<Item> {
  const page: Page<Item> = { items: [], next: null };
  let characters = 0;
  let last: number | null = null;
  connection.each<Row>(sql, values, (row) => {
    if (page.items.length >= limit || characters >= LIMITS.pageBytes) {
      page.next = last;
      return false;
    }
    page.items.push(reader.read(row));
    characters += reader.charactersOf(row);
    last = reader.cursorOf(row);
    return true;
  });
  return page;
}
