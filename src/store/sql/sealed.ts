import type { Page } from "../page.ts";
import type { RowKey, SealedReads, SealedValue, SealedWrites } from "../sealed.ts";
import { readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { EMPTY, raw, sql } from "./statement.ts";

interface SealedColumn {
  table: string;
  column: string;
  /** A unique column with an index. */
  key: string;
  /** The owner that a value was sealed for, in SQL: its workspace, kind and name. */
  owner: [string, string, string];
}

/** A test holds this list to the columns whose names begin with "sealed". A new kind of resource needs no entry. */
const COLUMNS: SealedColumn[] = [
  { table: "resources", column: "sealed", key: "seq", owner: ["workspace_id", "kind", "name"] },
  { table: "source_posts", column: "sealed", key: "seq", owner: ["workspace_id", "'post'", "id"] },
  { table: "requests", column: "sealed_fingerprint", key: "key_hash", owner: ["0", "'fingerprint'", "key_hash"] },
  { table: "requests", column: "sealed_answer", key: "key_hash", owner: ["0", "'answer'", "key_hash"] },
];
const BY_NAME = new Map(COLUMNS.map((each) => [`${each.table}.${each.column}`, each]));

const VALUES: RowReader<SealedValue, SealedValue, RowKey> = {
  cursorOf: ({ row }) => row,
  large: ["sealed"],
  read: (value) => value,
};

export class SqlSealed implements SealedReads, SealedWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async columns(): Promise<string[]> {
    return [...BY_NAME.keys()];
  }

  async list(name: string, after: RowKey | null, limit: number): Promise<Page<SealedValue, RowKey>> {
    const { table, column, key, owner } = BY_NAME.get(name) as SealedColumn;
    const select = `
      SELECT ${key} AS "row", ${owner[0]} AS "workspaceId", ${owner[1]} AS kind, ${owner[2]} AS name, ${column} AS sealed
      FROM ${table} WHERE ${column} IS NOT NULL`;
    const rest = after === null ? EMPTY : sql`AND ${raw(key)} > ${after}`;
    return readPage(this.#db, VALUES, limit, sql`${raw(select)} ${rest} ORDER BY ${raw(key)}`);
  }

  async replace(name: string, values: Pick<SealedValue, "row" | "sealed">[]): Promise<void> {
    const { table, column, key } = BY_NAME.get(name) as SealedColumn;
    await this.#db.updateMany(
      { table, columns: [column, key] },
      values.map(({ sealed, row }) => [sealed, row]),
    );
  }
}
