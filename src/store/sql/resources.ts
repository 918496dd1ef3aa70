import type { Page, PageRequest } from "../page.ts";
import type { ResourceKind, ResourceReads, ResourceWrites, StoredResource } from "../resources.ts";
import { cursorOf, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { sql } from "./statement.ts";

type ResourceRow = Omit<StoredResource, "plain"> & { seq: number; plain: string };

const SELECT = sql`
  SELECT seq, workspace_id AS "workspaceId", kind, name, plain, sealed, created_at AS "createdAt", updated_at AS "updatedAt"
  FROM resources`;

const RESOURCES: RowReader<ResourceRow, StoredResource> = {
  cursorOf: ({ seq }) => seq,
  large: ["plain"],
  read: ({ seq: _seq, plain, ...rest }) => ({ ...rest, plain: JSON.parse(plain) }),
};

export class SqlResources implements ResourceReads, ResourceWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(workspaceId: number, kind: ResourceKind, name: string): Promise<StoredResource | undefined> {
    const query = sql`${SELECT} WHERE workspace_id = ${workspaceId} AND kind = ${kind} AND name = ${name}`;
    const row = await this.#db.row<ResourceRow>(query);
    return row && RESOURCES.read(row);
  }

  async all(workspaceId: number, kind: ResourceKind): Promise<StoredResource[]> {
    return (
      await this.#db.rows<ResourceRow>(sql`${SELECT} WHERE workspace_id = ${workspaceId} AND kind = ${kind}`)
    ).map(RESOURCES.read);
  }

  async names(workspaceId: number, kind: ResourceKind): Promise<string[]> {
    const query = sql`SELECT name FROM resources WHERE workspace_id = ${workspaceId} AND kind = ${kind}`;
    return this.#db.column<string>(query);
  }

  async list(workspaceId: number, kind: ResourceKind, page: PageRequest): Promise<Page<StoredResource>> {
    const query = sql`
      ${SELECT} WHERE workspace_id = ${workspaceId} AND kind = ${kind} AND seq < ${cursorOf(page)} ORDER BY seq DESC`;
    return readPage(this.#db, RESOURCES, page.limit, query);
  }

  async sealed(): Promise<StoredResource[]> {
    return (await this.#db.rows<ResourceRow>(sql`${SELECT} WHERE sealed IS NOT NULL`)).map(RESOURCES.read);
  }

  async save(resource: StoredResource): Promise<void> {
    const statement = sql`
      INSERT INTO resources (workspace_id, kind, name, plain, sealed, created_at, updated_at)
      VALUES (${resource.workspaceId}, ${resource.kind}, ${resource.name}, ${JSON.stringify(resource.plain)},
        ${resource.sealed}, ${resource.createdAt}, ${resource.updatedAt})
      ON CONFLICT (workspace_id, kind, name) DO UPDATE SET
        plain = excluded.plain, sealed = excluded.sealed, updated_at = excluded.updated_at`;
    await this.#db.run(statement);
  }

  async remove(workspaceId: number, kind: ResourceKind, name: string): Promise<boolean> {
    const statement = sql`
      DELETE FROM resources WHERE workspace_id = ${workspaceId} AND kind = ${kind} AND name = ${name}`;
    return (await this.#db.run(statement)) > 0;
  }
}
