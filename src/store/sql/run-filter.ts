// A filter of runs in SQL.
import { RUN_STATUSES } from "../../core/run/run.ts";
import type { RunFilter } from "../runs.ts";
import { BLOCK, inPeriod, type Stretch } from "./blocks.ts";
import { indexedBy, inList } from "./dialects.ts";
import { STORED_STATUSES, type StoredStatus } from "./run-rows.ts";
import { EMPTY, type Fragment, join, raw, sql } from "./statement.ts";

const ID_END = sql`substr(id, length(id) - 5)`;
const UPPER_KEY = sql`coalesce(upper_key, upper(key))`;
export const LAST_CHARACTER = "\u{10FFFF}";

/** One of the ways in which a run can match a search. */
interface Way {
  index: string;
  condition: Fragment;
}

/** For the column `upper_key`. */
export function upperKeyOf(key: string | null): string | null {
  return key === null || !/[^ -~]/.test(key) ? null : upperOf(key);
}

/** Capitals, since a small sigma depends on where its word ends. By way of small letters, so that ẞ is SS too. */
function upperOf(text: string): string {
  return text.toLowerCase().toUpperCase();
}

function asciiUpperOf(text: string): string {
  return text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}

function byId(id: string): Way {
  return { index: "runs_by_id_end", condition: sql`${ID_END} = ${id.slice(-6)} AND ${id} IN (id, ${ID_END})` };
}

function byKeyStart(upper: string): Way {
  return {
    index: "runs_by_key_start",
    condition: sql`key IS NOT NULL AND ${UPPER_KEY} >= ${upper} AND ${UPPER_KEY} < ${upper + LAST_CHARACTER}`,
  };
}

/** Runs from before format 8 have no `upper_key`, and are found by their letters beyond ASCII as those were written. */
function waysOf(search: string): [Way, Way] {
  const [upper, asciiUpper] = [upperOf(search), asciiUpperOf(search)];
  return upper === asciiUpper
    ? [byId(search.toLowerCase()), byKeyStart(upper)]
    : [byKeyStart(upper), byKeyStart(asciiUpper)];
}

function storedStatusesOf({ statuses = RUN_STATUSES, withoutReplaced, withoutListening }: RunFilter): Fragment[] {
  return RUN_STATUSES.filter((status) => statuses.includes(status))
    .flatMap((status): StoredStatus[] => STORED_STATUSES[status] ?? [status])
    .filter((status) => !(withoutReplaced && status === "replaced") && !(withoutListening && status === "listening"))
    .map((status) => raw(`'${status}'`));
}

/** One SELECT for each stretch of an index that holds matching runs in order, so that they merge without sorting. */
export function selectsFor(columns: Fragment, filter: RunFilter, { since, before }: Stretch): Fragment[] {
  const { workspaceId, search } = filter;
  const index = indexFor(filter);
  const found = search === undefined ? [] : waysOf(search).map(({ condition }) => sql`(${condition})`);
  const select = sql`
    SELECT ${columns} FROM runs ${indexedBy(index)} WHERE seq >= ${since} AND seq < ${before}
    ${index === "runs_of_automation" ? EMPTY : sql`AND workspace_id = ${workspaceId}`} ${narrowedBy(filter)}
    ${found.length > 0 ? sql`AND (${join(found, sql` OR `)})` : EMPTY}`;
  return storedStatusesOf(filter).map((status) => sql`${select} AND status = ${status}`);
}

function indexFor({ key, subject, parent, automationId }: RunFilter): string {
  if (key !== undefined) return "runs_of_key";
  if (subject !== undefined) return "runs_of_subject";
  if (parent !== undefined) return "runs_of_parent";
  return automationId === undefined ? "runs_of_workspace" : "runs_of_automation";
}

/** The same runs by the search's own indexes. `block` says in which blocks, as in `= 3`. */
export function searchIn(columns: Fragment, block: Fragment, filter: RunFilter, { before }: Stretch): Fragment {
  const { workspaceId, statuses, search = "" } = filter;
  const conditions = sql`
    workspace_id = ${workspaceId} AND ${BLOCK} ${block} AND seq < ${before} ${narrowedBy(filter)}
    ${statuses ? sql`AND status IN (${join(storedStatusesOf(filter))})` : EMPTY}`;
  // No run is taken by two ways, since a UNION would sort them all.
  const [first, second] = waysOf(search);
  const select = ({ index, condition }: Way): Fragment =>
    sql`SELECT ${columns} FROM runs ${indexedBy(index)} WHERE ${conditions} AND ${condition}`;
  return sql`${select(first)} AND NOT (${second.condition}) UNION ALL ${select(second)}`;
}

/** The conditions that are the same by every index. */
function narrowedBy(filter: RunFilter): Fragment {
  const { automationId, key, subject, parent, versions, withoutLive } = filter;
  return sql`${automationId === undefined ? EMPTY : sql`AND automation_id = ${automationId}`}
    ${key === undefined ? EMPTY : sql`AND key = ${key}`}
    ${subject === undefined ? EMPTY : sql`AND subject = ${subject}`}
    ${parent === undefined ? EMPTY : sql`AND parent_id = ${parent}`}
    ${withoutLive ? sql`AND version <> (SELECT live.version FROM automations AS live WHERE live.id = runs.automation_id)` : EMPTY}
    ${versions ? sql`AND version ${inList(versions)}` : EMPTY} ${inPeriod(filter)}`;
}
