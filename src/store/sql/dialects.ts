// The fragments that differ between SQLite and PostgreSQL.
import { EMPTY, type Fragment, type List, raw, sql, unionAll } from "./statement.ts";

/** As in `WHERE id ${inList(ids)}`. The list is one parameter, so the text is the same for every length. */
export function inList(list: List): Fragment {
  return { sqlite: sql`IN (SELECT value FROM json_each(${list}))`, postgres: sql`= ANY(${list})` };
}

/** Follows a table's name, and holds SQLite to an index. PostgreSQL has no such hint. */
export function indexedBy(index: string): Fragment {
  return { sqlite: sql`INDEXED BY ${raw(index)}`, postgres: EMPTY };
}

/** With a bare parameter, SQLite would plan the statement again for each value. */
export function limitTo(limit: number): Fragment {
  return { sqlite: sql`LIMIT ${limit} + 0`, postgres: sql`LIMIT ${limit}` };
}

// SQLite has one writer at a time, and so no row locks.
export const FOR_UPDATE: Fragment = { sqlite: EMPTY, postgres: sql`FOR UPDATE` };
export const FOR_NO_KEY_UPDATE: Fragment = { sqlite: EMPTY, postgres: sql`FOR NO KEY UPDATE` };
/** Follows one of the two above. */
export const SKIP_LOCKED: Fragment = { sqlite: EMPTY, postgres: sql`SKIP LOCKED` };

/** Locks the rows for a change, and leaves out those that another transaction holds. */
export const TAKE = sql`${FOR_NO_KEY_UPDATE} ${SKIP_LOCKED}`;

/** Merges queries by falling `seq`, the order in which an index holds each. Only the first `limit` rows are sure to come. */
export function newestOf(selects: Fragment[], limit: number): Fragment {
  const limited = selects.map((select) => sql`(${select} ORDER BY seq DESC LIMIT ${limit})`);
  return {
    sqlite: sql`${unionAll(selects)} ORDER BY seq DESC`,
    postgres: sql`SELECT * FROM (${unionAll(limited)}) AS merged ORDER BY seq DESC`,
  };
}
