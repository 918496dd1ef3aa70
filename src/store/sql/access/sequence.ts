import type { Page, PageRequest } from "../../page.ts";
import { cursorOf, readPage } from "../paging.ts";
import type { RowReader, Sql } from "../sql.ts";
import { type Fragment, sql } from "../statement.ts";

/** Reads a page of small rows by their `seq` column. The query selects it, and ends in a WHERE clause. */
export function readInSequence<Item>(db: Sql, page: PageRequest, query: Fragment): Promise<Page<Item>> {
  const reader: RowReader<Item & { seq: number }, Item> = {
    cursorOf: ({ seq }) => seq,
    large: [],
    read: ({ seq: _seq, ...item }) => item as Item,
  };
  return readPage(db, reader, page.limit, sql`${query} AND seq < ${cursorOf(page)} ORDER BY seq DESC`);
}
