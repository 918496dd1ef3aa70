import { isObject } from "../../core/json.ts";
import type { Page, PageRequest } from "../page.ts";
import type { SourceReads, SourceWrites, StoredSource } from "../sources.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { cursorOf, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";

type Row = Omit<StoredSource, "definition" | "lastRefusal"> & {
  seq: number;
  definition: string;
  lastRefusal: string | null;
};

const SELECT = `
  SELECT seq, workspace_id AS workspaceId, name, token, definition, last_refusal AS lastRefusal,
    created_at AS createdAt, updated_at AS updatedAt
  FROM sources`;

const SAVE = `
  INSERT INTO sources (workspace_id, name, token, definition, last_refusal, created_at, updated_at)
  VALUES (@workspaceId, @name, @token, @definition, @lastRefusal, @createdAt, @updatedAt)
  ON CONFLICT (workspace_id, name) DO UPDATE SET
    token = @token, definition = @definition, last_refusal = @lastRefusal, updated_at = @updatedAt`;

const SOURCES: RowReader<Row, StoredSource> = {
  cursorOf: ({ seq }) => seq,
  large: ["definition"],
  read: ({ seq: _seq, ...row }) => ({
    ...row,
    definition: JSON.parse(row.definition),
    lastRefusal: fromColumn(row.lastRefusal),
  }),
};

export class SqlSources implements SourceReads, SourceWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async find(workspaceId: number, name: string): Promise<StoredSource | undefined> {
    const row = await this.#sql.row<Row>(`${SELECT} WHERE workspace_id = ? AND name = ?`, workspaceId, name);
    return row && SOURCES.read(row);
  }

  async findByToken(token: string): Promise<StoredSource | undefined> {
    const row = await this.#sql.row<Row>(`${SELECT} WHERE token = ?`, token);
    return row && SOURCES.read(row);
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<StoredSource>> {
    const sql = `${SELECT} WHERE workspace_id = ? AND seq < ? ORDER BY seq DESC`;
    return readPage(this.#sql, SOURCES, page.limit, sql, workspaceId, cursorOf(page));
  }

  async signedWith(workspaceId: number, secret: string): Promise<string[]> {
    const sources = (await this.#sql.rows<Row>(`${SELECT} WHERE workspace_id = ?`, workspaceId)).map(SOURCES.read);
    return sources
      .filter(({ definition: { signature } }) => isObject(signature) && signature.secret === secret)
      .map(({ name }) => name);
  }

  async save(source: StoredSource): Promise<void> {
    await this.#sql.run(SAVE, {
      ...source,
      definition: toColumn(source.definition),
      lastRefusal: toColumn(source.lastRefusal),
    });
  }

  async remove(workspaceId: number, name: string): Promise<boolean> {
    return (await this.#sql.run("DELETE FROM sources WHERE workspace_id = ? AND name = ?", workspaceId, name)) > 0;
  }
}
