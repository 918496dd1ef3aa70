import { parseJson } from "../../core/json-text.ts";
import { secretsOfSource } from "../../core/sources/secrets.ts";
import type { Page, PageRequest } from "../page.ts";
import type { SourceReads, SourceWrites, StoredSource } from "../sources.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { cursorOf, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { sql } from "./statement.ts";

type Row = Omit<StoredSource, "definition" | "lastRefusal"> & {
  seq: number;
  definition: string;
  lastRefusal: string | null;
};

const SELECT = sql`
  SELECT seq, workspace_id AS "workspaceId", name, token, definition, last_refusal AS "lastRefusal",
    created_at AS "createdAt", updated_at AS "updatedAt"
  FROM sources`;

const SOURCES: RowReader<Row, StoredSource> = {
  cursorOf: ({ seq }) => seq,
  large: ["definition"],
  read: ({ seq: _seq, ...row }) => ({
    ...row,
    definition: parseJson(row.definition),
    lastRefusal: fromColumn(row.lastRefusal),
  }),
};

export class SqlSources implements SourceReads, SourceWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(workspaceId: number, name: string): Promise<StoredSource | undefined> {
    const row = await this.#db.row<Row>(sql`${SELECT} WHERE workspace_id = ${workspaceId} AND name = ${name}`);
    return row && SOURCES.read(row);
  }

  async findByToken(token: string): Promise<StoredSource | undefined> {
    const row = await this.#db.row<Row>(sql`${SELECT} WHERE token = ${token}`);
    return row && SOURCES.read(row);
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<StoredSource>> {
    const query = sql`${SELECT} WHERE workspace_id = ${workspaceId} AND seq < ${cursorOf(page)} ORDER BY seq DESC`;
    return readPage(this.#db, SOURCES, page.limit, query);
  }

  async signedWith(workspaceId: number, secret: string): Promise<string[]> {
    const sources = (await this.#db.rows<Row>(sql`${SELECT} WHERE workspace_id = ${workspaceId}`)).map(SOURCES.read);
    return sources
      .filter(({ definition }) => secretsOfSource(definition).some(({ name }) => name === secret))
      .map(({ name }) => name);
  }

  async save(source: StoredSource): Promise<void> {
    const statement = sql`
      INSERT INTO sources (workspace_id, name, token, definition, last_refusal, created_at, updated_at)
      VALUES (${source.workspaceId}, ${source.name}, ${source.token}, ${toColumn(source.definition)},
        ${toColumn(source.lastRefusal)}, ${source.createdAt}, ${source.updatedAt})
      ON CONFLICT (workspace_id, name) DO UPDATE SET
        token = excluded.token, definition = excluded.definition, last_refusal = excluded.last_refusal,
        updated_at = excluded.updated_at`;
    await this.#db.run(statement);
  }

  async remove(workspaceId: number, name: string): Promise<boolean> {
    return (await this.#db.run(sql`DELETE FROM sources WHERE workspace_id = ${workspaceId} AND name = ${name}`)) > 0;
  }
}
