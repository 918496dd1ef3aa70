import type { Json } from "../../core/json.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { ListPart, ListRef } from "../../core/run/lists.ts";
import type { ItemRef } from "../calls.ts";
import type { ListReads, ListWrites } from "../lists.ts";
import { readEach, readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";
import { sql } from "./statement.ts";

const PARTS = { table: "list_parts", columns: ["run_id", "position", "first", "workspace_id", "event_seq", "items"] };

export class SqlLists implements ListReads, ListWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async read(
    runId: string,
    { position, field, count }: ListRef,
    characters = Number.MAX_SAFE_INTEGER,
  ): Promise<Json[]> {
    const own = sql`WHERE run_id = ${runId} AND position = ${position}`;
    const query =
      field !== "results"
        ? sql`SELECT items AS text FROM list_parts ${own} AND first < ${count} ORDER BY first`
        : sql`SELECT outcome AS text FROM call_outcomes ${own} ORDER BY item`;
    const [rows = []] = await this.#db.rowsForEach<{ text: string }>([sql`${query} LIMIT ${count}`], {
      large: ["text"],
      characters,
    });
    return rows.flatMap(({ text }) => parseJson<Json>(text));
  }

  async countEvents(runId: string, { position, count }: ListRef): Promise<number> {
    const query = sql`SELECT count(*) FROM list_parts WHERE run_id = ${runId} AND position = ${position} AND first < ${count}`;
    return (await readValue<number>(this.#db, query)) as number;
  }

  partsWith(items: ItemRef[]): Promise<(ListPart | undefined)[]> {
    const queries = items.map(
      ({ runId, position, index }) => sql`
        SELECT position, first, items FROM list_parts
        WHERE run_id = ${runId} AND position = ${position} AND first <= ${index} ORDER BY first DESC LIMIT 1`,
    );
    return readEach<{ position: number; first: number; items: string }, ListPart>(
      this.#db,
      { large: ["items"], read: ({ position, first, items }) => ({ position, from: first, items: parseJson(items) }) },
      queries,
    );
  }

  add(parts: Parameters<ListWrites["add"]>[0]): Promise<void> {
    return this.#db.insertMany(
      PARTS,
      parts.map(({ id, position, from, workspaceId, eventSeq = null, items }) => [
        id,
        position,
        from,
        workspaceId,
        eventSeq,
        stringifyJson(items),
      ]),
    );
  }
}
