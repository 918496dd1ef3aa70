import type { Page, PageRequest } from "../../page.ts";
import { cursorOf, readPage } from "../paging.ts";
import type { RowReader, Sql } from "../sql.ts";

/** Reads a page of small rows by their `seq` column. The query selects it, and ends in a WHERE clause. */
export function readInSequence<Item>(
  sql: Sql,
  page: PageRequest,
  query: string,
  ...values: unknown[]
): Promise<Page<Item>> {
  const reader: RowReader<Item & { seq: number }, Item> = {
    cursorOf: ({ seq }) => seq,
    large: [],
    read: ({ seq: _seq, ...item }) => item as Item,
  };
  return readPage(sql, reader, page.limit, `${query} AND seq < ? ORDER BY seq DESC`, ...values, cursorOf(page));
}
