// Lists and counts the runs that match a filter, by whichever index reads the fewest.
import type { Page, PageRequest } from "../page.ts";
import type { RunFilter, StoredRun } from "../runs.ts";
import { BLOCK_ROWS, blockBelow, type Stretch, stretchOf } from "./blocks.ts";
import { inList, newestOf } from "./dialects.ts";
import { readCount, readPage } from "./paging.ts";
import { searchIn, selectsFor } from "./run-filter.ts";
import { RUNS } from "./run-rows.ts";
import type { Sql } from "./sql.ts";
import { type Fragment, sql, unionAll } from "./statement.ts";

/** If the rest of a filter leaves fewer runs than this, a search just reads them. */
const FEW_RUNS = 4000;
/** The search's indexes have no status, so by them a rare one would be looked for in every row that the text finds. */
const FEW_RUNS_OF_A_STATUS = 20_000;

export async function listRuns(db: Sql, filter: RunFilter, { limit, before }: PageRequest): Promise<Page<StoredRun>> {
  if (filter.statuses?.length === 0) return { items: [], next: null };
  const stretch = await stretchOf(db, "runs", filter, before);
  if (await needsSearchIndex(db, filter, stretch)) {
    const found = await newestFound(db, filter, stretch, limit + 1);
    const ids = found.map(({ id }) => id);
    return readPage(db, RUNS, limit, sql`SELECT * FROM runs WHERE id ${inList(ids)} ORDER BY seq DESC`);
  }
  const query = newestOf(selectsFor(sql`*`, filter, stretch), limit + 1);
  return readPage(db, RUNS, limit, query);
}

export async function countRunsUpTo(db: Sql, filter: RunFilter, most: number): Promise<number> {
  if (filter.statuses?.length === 0) return 0;
  const stretch = await stretchOf(db, "runs", filter);
  if (!(await needsSearchIndex(db, filter, stretch))) return countInOrder(db, filter, stretch, most);
  return Math.min(most, (await blocksWithMatches(db, filter, stretch, most)).at(-1)?.total ?? 0);
}

export async function countRuns(db: Sql, filter: RunFilter, before: number): Promise<number> {
  if (filter.statuses?.length === 0) return 0;
  const stretch = await stretchOf(db, "runs", filter, before);
  if (await needsSearchIndex(db, filter, stretch))
    return (await blocksWithMatches(db, filter, stretch, Number.MAX_SAFE_INTEGER)).at(-1)?.total ?? 0;
  const parts = await db.column<number>(unionAll(selectsFor(sql`count(*)`, filter, stretch)));
  return parts.reduce((sum, count) => sum + count, 0);
}

function countInOrder(db: Sql, filter: RunFilter, stretch: Stretch, most: number): Promise<number> {
  return readCount(db, most, unionAll(selectsFor(sql`1`, filter, stretch)));
}

async function needsSearchIndex(db: Sql, filter: RunFilter, stretch: Stretch): Promise<boolean> {
  if (filter.search === undefined) return false;
  const rest = { ...filter, search: undefined, from: undefined, to: undefined };
  const few = filter.statuses ? FEW_RUNS_OF_A_STATUS : FEW_RUNS;
  return (await countInOrder(db, rest, stretch, few)) === few;
}

/** The newest first, each with the running total of matches, until that reaches `wanted`. */
async function blocksWithMatches(
  db: Sql,
  filter: RunFilter,
  stretch: Stretch,
  wanted: number,
): Promise<{ block: number; total: number }[]> {
  const below = (block: Fragment | number): Fragment => blockBelow("runs", filter.workspaceId, block);
  const matches = searchIn(sql`1`, sql`= block`, filter, stretch);
  // A row has the block to search next, the one just searched, and the total up to that.
  const query = sql`
    WITH RECURSIVE blocks (block, searched, total) AS (
      SELECT ${below(Math.ceil(stretch.before / BLOCK_ROWS))}, CAST(0 AS BIGINT), CAST(0 AS BIGINT)
      UNION ALL
      SELECT ${below(sql`block`)}, block, total + (SELECT count(*) FROM (${matches}) AS found)
      FROM blocks WHERE block >= ${stretch.since / BLOCK_ROWS} AND total < ${wanted}
    )
    SELECT max(searched) AS block, total FROM blocks WHERE total > 0 GROUP BY total`;
  const blocks = await db.rows<{ block: number; total: number }>(query);
  return blocks.sort((a, b) => a.total - b.total);
}

async function newestFound(
  db: Sql,
  filter: RunFilter,
  stretch: Stretch,
  limit: number,
): Promise<{ seq: number; id: string }[]> {
  const blocks = (await blocksWithMatches(db, filter, stretch, limit)).map(({ block }) => block);
  const found = await db.rows<{ seq: number; id: string }>(searchIn(sql`seq, id`, inList(blocks), filter, stretch));
  return found.sort((a, b) => b.seq - a.seq).slice(0, limit);
}
