import type { Instant } from "../../../core/time/units.ts";
import type { Member, MemberRoles, Membership, WorkspaceReads, WorkspaceWrites } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import { readValue } from "../paging.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";
import { readInSequence } from "./sequence.ts";

const MEMBERS = sql`
  id, name, email, role, own_role AS "ownRole", group_name AS "group", joined_at AS "joinedAt"
  FROM members JOIN people ON people.id = person_id`;

export class SqlWorkspaces implements WorkspaceReads, WorkspaceWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async nameOf(id: number): Promise<string> {
    return (await readValue<string>(this.#db, sql`SELECT name FROM workspaces WHERE id = ${id}`)) as string;
  }

  async count(): Promise<number> {
    return (await readValue<number>(this.#db, sql`SELECT count(*) FROM workspaces`)) as number;
  }

  async ofPerson(personId: string, which: "all roles" | "own roles" = "all roles"): Promise<Membership[]> {
    const role = which === "all roles" ? sql`role` : sql`own_role`;
    const query = sql`
      SELECT id, name, ${role} AS role FROM members JOIN workspaces ON workspaces.id = workspace_id
      WHERE person_id = ${personId} AND ${role} IS NOT NULL ORDER BY seq`;
    return this.#db.rows(query);
  }

  async findMember(id: number, personId: string): Promise<Member | undefined> {
    return this.#db.row(sql`SELECT ${MEMBERS} WHERE workspace_id = ${id} AND person_id = ${personId}`);
  }

  async members(id: number, page: PageRequest): Promise<Page<Member>> {
    return readInSequence(this.#db, page, sql`SELECT seq, ${MEMBERS} WHERE workspace_id = ${id}`);
  }

  async countAdmins(id: number): Promise<number> {
    const query = sql`SELECT count(*) FROM members WHERE workspace_id = ${id} AND role = 'admin'`;
    return (await readValue<number>(this.#db, query)) as number;
  }

  async add(name: string): Promise<number> {
    return (await readValue<number>(
      this.#db,
      sql`INSERT INTO workspaces (name) VALUES (${name}) RETURNING id`,
    )) as number;
  }

  async rename(id: number, name: string): Promise<void> {
    await this.#db.run(sql`UPDATE workspaces SET name = ${name} WHERE id = ${id}`);
  }

  async putMember(id: number, personId: string, { role, ownRole, group }: MemberRoles, now: Instant): Promise<void> {
    const statement = sql`
      INSERT INTO members (workspace_id, person_id, role, own_role, group_name, joined_at)
      VALUES (${id}, ${personId}, ${role}, ${ownRole}, ${group}, ${now})
      ON CONFLICT (person_id, workspace_id) DO UPDATE SET
        role = excluded.role, own_role = excluded.own_role, group_name = excluded.group_name`;
    await this.#db.run(statement);
  }

  async removeMember(id: number, personId: string): Promise<void> {
    await this.#db.run(sql`DELETE FROM members WHERE workspace_id = ${id} AND person_id = ${personId}`);
  }
}
