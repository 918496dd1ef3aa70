import { parseJson } from "../../core/json-text.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { Page } from "../page.ts";
import type { StepRange, StepReads } from "../steps.ts";
import { loadStepValues } from "./large-values.ts";
import { readItems, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { sql } from "./statement.ts";
import { charactersReferredTo } from "./value-references.ts";

/** Above what a run can have. A constant, so that the statement's text is always the same. */
const ALL = 1_000_000;

const STEPS: RowReader<{ position: number; record: string }, StepRecord> = {
  cursorOf: ({ position }) => position,
  large: ["record"],
  referred: ({ record }) => charactersReferredTo(record),
  read: ({ record }) => parseJson(record),
  complete: loadStepValues,
};

export class SqlSteps implements StepReads {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  list({ runId, after, before }: StepRange, limit: number): Promise<Page<StepRecord>> {
    const query = sql`
      SELECT position, record FROM run_steps
      WHERE run_id = ${runId} AND position > ${after} AND position < ${before} ORDER BY position`;
    return readPage(this.#db, STEPS, limit, query);
  }
}

/** As many of the last steps before a position as fill a page, oldest first. */
export async function readLastSteps(db: Sql, runId: string, before: number): Promise<StepRecord[]> {
  if (before === 0) return [];
  const query = sql`
    SELECT position, record FROM run_steps WHERE run_id = ${runId} AND position < ${before} ORDER BY position DESC`;
  return (await readItems(db, STEPS, ALL, query)).reverse();
}
