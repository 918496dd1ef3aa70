import { LIMITS } from "../../core/limits.ts";
import type { Page, PageRequest } from "../page.ts";
import { limitTo } from "./dialects.ts";
import type { RowReader, SizeBound, Sql } from "./sql.ts";
import { EMPTY, type Fragment, raw, sql } from "./statement.ts";

/** What one read of a batch takes in. Parsing it holds up every timer. */
const BATCH_CHARACTERS = 2 * 1024 * 1024;

export function cursorOf({ before }: PageRequest): number {
  return before ?? Number.MAX_SAFE_INTEGER;
}

type Sizes<Row> = Pick<RowReader<Row, unknown>, "large" | "referred">;

export function charactersOf<Row>(row: Row, { large, referred }: Sizes<Row>): number {
  return large.reduce((sum, column) => sum + ((row[column] ?? "") as string).length, referred?.(row) ?? 0);
}

/** The rows of each query in turn, up to the one that reaches the bound. `each` goes on while `take` gives true. */
export function takeUpTo<Query, Row>(
  bound: SizeBound<Row>,
  queries: Query[],
  each: (query: Query, take: (row: Row) => boolean) => unknown,
): Row[][] {
  const taken: Row[][] = [];
  let left = bound.characters;
  for (const query of queries) {
    const rows: Row[] = [];
    taken.push(rows);
    each(query, (row) => {
      rows.push(row);
      left -= charactersOf(row, bound);
      return left > 0;
    });
    if (left <= 0) break;
  }
  return taken;
}

/** Reads several pages in one round trip. Each query has no LIMIT. Where rows are large, only the first few get a page. */
export async function readPages<Row>(
  db: Sql,
  sizes: Sizes<Row>,
  queries: { query: Fragment; limit: number; lock?: Fragment }[],
): Promise<{ rows: Row[]; hasMore: boolean }[]> {
  const limited = queries.map(({ query, limit, lock = EMPTY }) => sql`${query} ${limitTo(limit)} ${lock}`);
  const found = await db.rowsForEach<Row>(limited, { ...sizes, characters: BATCH_CHARACTERS });
  let characters = 0;
  return found.map((rows, index) => {
    for (const row of rows) characters += charactersOf(row, sizes);
    return { rows, hasMore: rows.length === queries[index]?.limit || characters >= BATCH_CHARACTERS };
  });
}

/** The one row of each query, if it has one. Where rows are large, only the first few queries get an answer. */
export async function readEach<Row, Item>(
  db: Sql,
  reader: Omit<RowReader<Row, Item>, "cursorOf">,
  queries: Fragment[],
): Promise<(Item | undefined)[]> {
  const bound = reader.large.length > 0 ? { ...reader, characters: BATCH_CHARACTERS } : undefined;
  const items = (await db.rowsForEach<Row>(queries, bound)).map(([row]) => row && reader.read(row));
  await reader.complete?.(db, items);
  return items;
}

/** Reads a query's rows up to the limit, or until they fill a page's share of memory. */
export async function readPage<Row, Item, Cursor = number>(
  db: Sql,
  reader: RowReader<Row, Item, Cursor>,
  limit: number,
  query: Fragment,
): Promise<Page<Item, Cursor>> {
  const rows = await db.firstRows<Row>(limit, reader.large, query);
  const items: Item[] = [];
  let characters = 0;
  for (const row of rows) {
    if (items.length >= limit || characters >= LIMITS.pageBytes) break;
    items.push(reader.read(row));
    characters += charactersOf(row, reader);
  }
  await reader.complete?.(db, items);
  return { items, next: items.length < rows.length ? reader.cursorOf(rows[items.length - 1] as Row) : null };
}

export async function readItems<Row, Item>(...query: Parameters<typeof readPage<Row, Item>>): Promise<Item[]> {
  return (await readPage(...query)).items;
}

/** The first column of the first row. */
export async function readValue<Value>(db: Sql, query: Fragment): Promise<Value | undefined> {
  return (await db.column<Value>(query))[0];
}

/** Counts the rows of a query with no LIMIT, and stops at `most`. */
export async function readCount(db: Sql, most: number, query: Fragment): Promise<number> {
  return (await readValue<number>(db, sql`SELECT count(*) FROM (${query} LIMIT ${raw(most)}) AS found`)) as number;
}
