import { sizeOf } from "../../core/json.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { OutcomeKind } from "../../core/run/children.ts";
import { kindOfOutcome } from "../../core/run/children.ts";
import type { CallRef } from "../../core/run/run.ts";
import type {
  Call,
  CallChanges,
  CallReads,
  CallWrites,
  CountedItem,
  ItemOutcome,
  ItemRef,
  Notice,
  NoticePage,
} from "../calls.ts";
import { indexedBy, inList, limitTo } from "./dialects.ts";
import { readEach, readPages } from "./paging.ts";
import type { Sql } from "./sql.ts";
import type { Fragment, Scalar } from "./statement.ts";
import { sql } from "./statement.ts";

const CALLS = {
  table: "calls",
  columns: ["run_id", "position", "workspace_id", "is_open", "is_due", "is_stopping", "state"],
};
const REPLACING_CALL = `ON CONFLICT (run_id, position) DO UPDATE SET
  is_open = excluded.is_open, is_due = excluded.is_due, is_stopping = excluded.is_stopping, state = excluded.state`;
const OUTCOMES = {
  table: "call_outcomes",
  columns: ["run_id", "position", "item", "child_id", "outcome", "kind", "size"],
};
const REPLACING_OUTCOME = `ON CONFLICT (run_id, position, item) DO UPDATE SET
  child_id = excluded.child_id, outcome = excluded.outcome, kind = excluded.kind, size = excluded.size`;
const REF = sql`run_id AS "runId", position`;
const NOTICES = { table: "call_notices", columns: ["run_id", "position", "item", "child_id", "outcome"] };

interface CountedRow {
  item: number;
  counted_id: string | null;
  kind: OutcomeKind | null;
  size: number;
}

interface NoticeRow extends CountedRow {
  seq: number;
  child_id: string;
  outcome: string;
}

export class SqlCalls implements CallReads, CallWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  findEach(refs: CallRef[]): Promise<(Call | undefined)[]> {
    const queries = refs.map((ref) => sql`SELECT state FROM calls WHERE ${isOf(ref)}`);
    return readEach<{ state: string }, Call>(
      this.#db,
      { large: ["state"], read: ({ state }) => parseJson(state) },
      queries,
    );
  }

  async areStopping(refs: CallRef[]): Promise<boolean[]> {
    const queries = refs.map((ref) => sql`SELECT is_stopping FROM calls WHERE ${isOf(ref)}`);
    return (await this.#db.rowsForEach<{ is_stopping: number }>(queries)).map(([row]) => row?.is_stopping === 1);
  }

  async withWork(afterRunId: string, limit: number): Promise<CallRef[]> {
    const first = sql`run_id > ${afterRunId} ORDER BY run_id, position ${limitTo(limit)}`;
    const [due, noticed] = await Promise.all([
      this.#db.rows<CallRef>(sql`SELECT ${REF} FROM calls ${indexedBy("calls_due")} WHERE is_due = 1 AND ${first}`),
      this.#db.rows<CallRef>(sql`SELECT DISTINCT ${REF} FROM call_notices WHERE ${first}`),
    ]);
    const byId = new Map([...due, ...noticed].map((ref) => [`${ref.runId} ${ref.position}`, ref]));
    return [...byId.keys()]
      .sort()
      .slice(0, limit)
      .map((id) => byId.get(id) as CallRef);
  }

  async notices(queries: (CallRef & { limit: number })[]): Promise<NoticePage[]> {
    const selects = queries.map(({ runId, position, limit }) => ({
      limit,
      query: sql`
        SELECT seq, told.item, told.child_id, told.outcome, had.child_id AS counted_id, kind, size
        FROM call_notices AS told LEFT JOIN call_outcomes AS had
          ON had.run_id = told.run_id AND had.position = told.position AND had.item = told.item
        WHERE told.run_id = ${runId} AND told.position = ${position} ORDER BY seq`,
    }));
    const pages = await readPages<NoticeRow>(this.#db, { large: ["outcome"] }, selects);
    return pages.map(({ rows, hasMore }, place) => {
      const { runId, position } = queries[place] as CallRef;
      const read = (row: NoticeRow): Notice => {
        const { seq, item: index, child_id: childId } = row;
        const counted = row.kind === null ? undefined : readCounted(row);
        return { runId, position, index, seq, childId, outcome: parseJson(row.outcome), counted };
      };
      return { notices: rows.map(read), hasMore };
    });
  }

  async counted(from: ItemRef, kinds: OutcomeKind[], limit: number): Promise<CountedItem[]> {
    const rows = await this.#db.rows<CountedRow>(sql`
      SELECT item, child_id AS counted_id, kind, size FROM call_outcomes
      WHERE ${isOf(from)} AND item >= ${from.index} AND kind ${inList(kinds)} ORDER BY item ${limitTo(limit)}`);
    return rows.map(readCounted);
  }

  async save({ calls, outcomes, notices, counted }: CallChanges): Promise<void> {
    const rows = calls.map(({ call, isOpen, isDue }) => {
      const flags = [isOpen, isDue, call.isStopping].map(Number);
      return [call.runId, call.position, call.workspaceId, ...flags, stringifyJson(call)];
    });
    await this.#db.insertMany(CALLS, rows, REPLACING_CALL);
    await this.#db.insertMany(
      OUTCOMES,
      outcomes.map((each) => [...rowOf(each), kindOfOutcome(each.outcome), sizeOf(each.outcome)]),
      REPLACING_OUTCOME,
    );
    await this.#db.insertMany(NOTICES, notices.map(rowOf));
    if (counted.length > 0) await this.#db.send(sql`DELETE FROM call_notices WHERE seq ${inList(counted)}`);
  }
}

function isOf({ runId, position }: CallRef): Fragment {
  return sql`run_id = ${runId} AND position = ${position}`;
}

function rowOf({ runId, position, index, childId, outcome }: ItemOutcome): Scalar[] {
  return [runId, position, index, childId, stringifyJson(outcome)];
}

function readCounted({ item, counted_id, kind, size }: CountedRow): CountedItem {
  return { index: item, childId: counted_id, kind: kind as OutcomeKind, size };
}
