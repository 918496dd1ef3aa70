import type { Page, PageRequest } from "../../page.ts";
import type { Connection } from "../connection.ts";
import { cursorOf, type RowReader, readPage } from "../paging.ts";

/** Reads a page of small rows by their `seq` column. The query selects it, and ends in a WHERE clause. */
export function readInSequence<Item>(
  connection: Connection,
  page: PageRequest,
  query: string,
  ...values: unknown[]
): Page<Item> {
  const reader: RowReader<Item & { seq: number }, Item> = {
    cursorOf: ({ seq }) => seq,
    charactersOf: () => 0,
    read: ({ seq: _seq, ...item }) => item as Item,
  };
  return readPage(connection, reader, page.limit, `${query} AND seq < ? ORDER BY seq DESC`, ...values, cursorOf(page));
}
