// The indexes for searches and periods are in blocks of consecutive rows, and a query asks each block in turn. New rows
// then touch only the last few pages of an index, and the newest matches are found without sorting all of them.
import type { Period } from "../page.ts";
import { indexedBy } from "./dialects.ts";
import type { Sql } from "./sql.ts";
import { EMPTY, type Fragment, raw, sql } from "./statement.ts";

/** The indexes are built with this number. */
export const BLOCK_ROWS = 2048;
export const BLOCK = raw(`seq / ${BLOCK_ROWS}`);

/** The rows with a `seq` of at least `since`, and below `before`. */
export interface Stretch {
  since: number;
  before: number;
}

const BY_PERIOD = {
  runs: sql`runs ${indexedBy("runs_by_period")}`,
  events: sql`events ${indexedBy("events_by_period")}`,
};
type Table = keyof typeof BY_PERIOD;

/** The workspace's next block below another, or null. */
export function blockBelow(table: Table, workspaceId: number, block: Fragment | number): Fragment {
  return sql`(SELECT ${BLOCK} FROM ${BY_PERIOD[table]}
    WHERE workspace_id = ${workspaceId} AND ${BLOCK} < ${block} ORDER BY ${BLOCK} DESC LIMIT 1)`;
}

export function inPeriod({ from, to }: Period): Fragment {
  const start = from === undefined ? EMPTY : sql`AND accepted_at >= ${from}`;
  return to === undefined ? start : sql`${start} AND accepted_at < ${to}`;
}

/** Where the rows of a period lie. Others lie there too: at both ends, and wherever the clock has gone back. */
export async function stretchOf(
  db: Sql,
  table: Table,
  { workspaceId, from, to }: Period & { workspaceId: number },
  before: number = Number.MAX_SAFE_INTEGER,
): Promise<Stretch> {
  if (from === undefined && to === undefined) return { since: 0, before };
  const query = sql`
    WITH RECURSIVE blocks (block) AS (
      SELECT ${blockBelow(table, workspaceId, Math.ceil(before / BLOCK_ROWS))}
      UNION ALL SELECT ${blockBelow(table, workspaceId, sql`block`)} FROM blocks WHERE block IS NOT NULL
    )
    SELECT min(block) AS first, max(block) AS last FROM blocks WHERE (
      SELECT 1 FROM ${BY_PERIOD[table]}
      WHERE workspace_id = ${workspaceId} AND ${BLOCK} = block ${inPeriod({ from, to })} ORDER BY accepted_at LIMIT 1
    ) = 1`;
  const blocks = await db.row<{ first: number; last: number | null }>(query);
  if (blocks?.last == null) return { since: 0, before: 0 };
  return { since: blocks.first * BLOCK_ROWS, before: Math.min(before, (blocks.last + 1) * BLOCK_ROWS) };
}
