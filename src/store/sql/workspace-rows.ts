import type { WorkspaceRowReads, WorkspaceRowWrites, WorkspaceTable } from "../workspace-rows.ts";
import { limitTo } from "./dialects.ts";
import { readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";
import type { Fragment, Scalar } from "./statement.ts";
import { EMPTY, join, raw, sql } from "./statement.ts";

/** Few tables have an index by workspace, so all rows are looked at. */
const ROWS_READ = 500;
const WAYS_IN = ["members", "group_roles", "api_keys", "links", "sources"];

interface ColumnRow {
  name: string;
  field: string;
  /** In the table's key, from 1. */
  place: number | null;
}

const COLUMNS: Fragment = {
  sqlite: sql`
    SELECT t.name, c.name AS field, c.pk AS place FROM sqlite_schema t, pragma_table_info(t.name) c
    WHERE t.type = 'table' ORDER BY 1, 3`,
  postgres: sql`
    SELECT relname AS name, attname AS field, array_position(conkey, attnum) AS place
    FROM pg_class t JOIN pg_attribute ON attrelid = t.oid LEFT JOIN LATERAL (
      SELECT conkey FROM pg_constraint WHERE conrelid = t.oid AND contype IN ('p', 'u') ORDER BY contype, conname LIMIT 1
    ) AS identifying ON true
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND attnum > 0 AND NOT attisdropped ORDER BY 1, 3`,
};

const REFERENCES: Fragment = {
  sqlite: sql`SELECT t.name, k."table" AS target FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'`,
  postgres: sql`
    SELECT t.relname AS name, k.relname AS target
    FROM pg_constraint JOIN pg_class t ON t.oid = conrelid JOIN pg_class k ON k.oid = confrelid
    WHERE connamespace = current_schema()::regnamespace AND contype = 'f'`,
};

/** As `run_id` names a row of `runs`. */
function tableNamedBy(column: string): string {
  return column.endsWith("_id") ? `${column.slice(0, -"_id".length)}s` : "";
}

export class SqlWorkspaceRows implements WorkspaceRowReads, WorkspaceRowWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async tables(): Promise<WorkspaceTable[]> {
    const columns = await this.#db.rows<ColumnRow>(COLUMNS);
    const references = await this.#db.rows<{ name: string; target: string }>(REFERENCES);
    const direct = new Set(columns.filter(({ field }) => field === "workspace_id").map(({ name }) => name));
    const tables = [...new Set(columns.map(({ name }) => name))].flatMap((name): WorkspaceTable[] => {
      const key = columns.filter((column) => column.name === name && column.place).map(({ field }) => field);
      if (direct.has(name)) return [{ name, key }];
      const owner = key
        .map((column) => ({ table: tableNamedBy(column), column }))
        .find(({ table }) => direct.has(table));
      return owner ? [{ name, key, owner }] : [];
    });
    // Runs have no foreign key to their automation, and still need it.
    references.push(...columns.map(({ name, field }) => ({ name, target: tableNamedBy(field) })));
    const [seen, ordered] = [new Set<WorkspaceTable>(), new Set<WorkspaceTable>()];
    const add = (table: WorkspaceTable): void => {
      if (seen.has(table)) return;
      seen.add(table);
      const referring = references.filter(({ target }) => target === table.name).map(({ name }) => name);
      for (const other of tables) if (referring.includes(other.name)) add(other);
      ordered.add(table);
    };
    for (const table of tables) add(table);
    return [...ordered];
  }

  firstDeleted(): Promise<number | undefined> {
    return readValue(this.#db, sql`SELECT id FROM workspaces WHERE is_deleted = 1 AND id > 0 ORDER BY id LIMIT 1`);
  }

  async close(workspaceId: number): Promise<void> {
    await this.#db.send(sql`UPDATE workspaces SET is_deleted = 1 WHERE id = ${workspaceId}`);
    for (const table of WAYS_IN)
      await this.#db.send(sql`DELETE FROM ${raw(table)} WHERE workspace_id = ${workspaceId}`);
  }

  async removeSome(
    workspaceId: number,
    { name, key, owner }: WorkspaceTable,
    after: Scalar[] | undefined,
    limit: number,
  ): Promise<{ count: number; next: Scalar[] | null }> {
    const room = Math.max(ROWS_READ, limit);
    const columns = raw(key.join(", "));
    const workspace = owner ? `(SELECT workspace_id FROM ${owner.table} WHERE id = ${owner.column})` : "workspace_id";
    const rows = await this.#db.rows<Record<string, Scalar>>(sql`
      SELECT ${columns}, ${raw(workspace)} AS workspace FROM ${raw(name)}
      ${after ? sql`WHERE (${columns}) > (${join(after)})` : EMPTY} ORDER BY ${columns} ${limitTo(room)}`);
    // A batch may have written a part of a run after its table's turn, and the run has gone since.
    const isOwn = (row: Record<string, Scalar>): boolean =>
      row.workspace === workspaceId || (!!owner && row.workspace === null);
    const keyOf = (row: Record<string, Scalar>): Scalar[] => key.map((column) => row[column] as Scalar);
    const own = rows.filter(isOwn).slice(0, limit);
    await this.#db.deleteMany({ table: name, columns: key }, own.map(keyOf));
    const last = own[limit - 1] ?? rows[room - 1];
    return { count: own.length, next: last ? keyOf(last) : null };
  }

  remove(workspaceId: number): Promise<void> {
    return this.#db.send(sql`DELETE FROM workspaces WHERE id = ${workspaceId}`);
  }
}
