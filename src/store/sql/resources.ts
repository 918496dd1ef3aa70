import type { Page, PageRequest } from "../page.ts";
import type { ResourceKind, ResourceReads, ResourceWrites, StoredResource } from "../resources.ts";
import { cursorOf, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";

type ResourceRow = Omit<StoredResource, "plain"> & { seq: number; plain: string };

const SELECT = `
  SELECT seq, workspace_id AS workspaceId, kind, name, plain, sealed, created_at AS createdAt, updated_at AS updatedAt
  FROM resources`;
const OF_KIND = "WHERE workspace_id = ? AND kind = ?";

const RESOURCES: RowReader<ResourceRow, StoredResource> = {
  cursorOf: ({ seq }) => seq,
  large: ["plain"],
  read: ({ seq: _seq, plain, ...rest }) => ({ ...rest, plain: JSON.parse(plain) }),
};

export class SqlResources implements ResourceReads, ResourceWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async find(workspaceId: number, kind: ResourceKind, name: string): Promise<StoredResource | undefined> {
    const row = await this.#sql.row<ResourceRow>(`${SELECT} ${OF_KIND} AND name = ?`, workspaceId, kind, name);
    return row && RESOURCES.read(row);
  }

  async all(workspaceId: number, kind: ResourceKind): Promise<StoredResource[]> {
    return (await this.#sql.rows<ResourceRow>(`${SELECT} ${OF_KIND}`, workspaceId, kind)).map(RESOURCES.read);
  }

  async names(workspaceId: number, kind: ResourceKind): Promise<string[]> {
    return this.#sql.column<string>(`SELECT name FROM resources ${OF_KIND}`, workspaceId, kind);
  }

  async list(workspaceId: number, kind: ResourceKind, page: PageRequest): Promise<Page<StoredResource>> {
    const sql = `${SELECT} ${OF_KIND} AND seq < ? ORDER BY seq DESC`;
    return readPage(this.#sql, RESOURCES, page.limit, sql, workspaceId, kind, cursorOf(page));
  }

  async sealed(): Promise<StoredResource[]> {
    return (await this.#sql.rows<ResourceRow>(`${SELECT} WHERE sealed IS NOT NULL`)).map(RESOURCES.read);
  }

  async save(resource: StoredResource): Promise<void> {
    const sql = `
      INSERT INTO resources (workspace_id, kind, name, plain, sealed, created_at, updated_at)
      VALUES (@workspaceId, @kind, @name, @plain, @sealed, @createdAt, @updatedAt)
      ON CONFLICT (workspace_id, kind, name) DO UPDATE SET plain = excluded.plain, sealed = excluded.sealed, updated_at = excluded.updated_at`;
    await this.#sql.run(sql, { ...resource, plain: JSON.stringify(resource.plain) });
  }

  async remove(workspaceId: number, kind: ResourceKind, name: string): Promise<boolean> {
    return (await this.#sql.run(`DELETE FROM resources ${OF_KIND} AND name = ?`, workspaceId, kind, name)) > 0;
  }
}
