import type { GroupReads, GroupRole, GroupWrites } from "../../identities.ts";
import type { Page, PageRequest } from "../../page.ts";
import { inList } from "../dialects.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";
import { readInSequence } from "./sequence.ts";

const GROUP = sql`workspace_id AS "workspaceId", name, role`;

export class SqlGroups implements GroupReads, GroupWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<GroupRole>> {
    return readInSequence(
      this.#db,
      page,
      sql`SELECT seq, ${GROUP} FROM group_roles WHERE workspace_id = ${workspaceId}`,
    );
  }

  async named(names: string[]): Promise<GroupRole[]> {
    if (names.length === 0) return [];
    return this.#db.rows(sql`SELECT ${GROUP} FROM group_roles WHERE name ${inList(names)} ORDER BY seq`);
  }

  async put({ workspaceId, name, role }: GroupRole): Promise<void> {
    const statement = sql`
      INSERT INTO group_roles (workspace_id, name, role) VALUES (${workspaceId}, ${name}, ${role})
      ON CONFLICT (name, workspace_id) DO UPDATE SET role = excluded.role`;
    await this.#db.run(statement);
  }

  async remove(workspaceId: number, name: string): Promise<GroupRole | undefined> {
    const statement = sql`DELETE FROM group_roles WHERE workspace_id = ${workspaceId} AND name = ${name} RETURNING ${GROUP}`;
    return this.#db.row(statement);
  }
}
