import type { MemberRole } from "../../../contract/roles.ts";
import type { Instant } from "../../../core/time/units.ts";
import type { Member, Membership, WorkspaceReads, WorkspaceWrites } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import { readValue } from "../paging.ts";
import type { Sql } from "../sql.ts";
import { readInSequence } from "./sequence.ts";

const MEMBERS = "id, name, email, role, joined_at AS joinedAt FROM members JOIN people ON people.id = person_id";

export class SqlWorkspaces implements WorkspaceReads, WorkspaceWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async nameOf(id: number): Promise<string> {
    return (await readValue<string>(this.#sql, "SELECT name FROM workspaces WHERE id = ?", id)) as string;
  }

  async count(): Promise<number> {
    return (await readValue<number>(this.#sql, "SELECT count(*) FROM workspaces")) as number;
  }

  async ofPerson(personId: string): Promise<Membership[]> {
    const sql = `
      SELECT id, name, role FROM members JOIN workspaces ON workspaces.id = workspace_id
      WHERE person_id = ? ORDER BY seq`;
    return this.#sql.rows(sql, personId);
  }

  async findMember(id: number, personId: string): Promise<Member | undefined> {
    return this.#sql.row(`SELECT ${MEMBERS} WHERE workspace_id = ? AND person_id = ?`, id, personId);
  }

  async members(id: number, page: PageRequest): Promise<Page<Member>> {
    return readInSequence(this.#sql, page, `SELECT seq, ${MEMBERS} WHERE workspace_id = ?`, id);
  }

  async countAdmins(id: number): Promise<number> {
    const sql = "SELECT count(*) FROM members WHERE workspace_id = ? AND role = 'admin'";
    return (await readValue<number>(this.#sql, sql, id)) as number;
  }

  async add(name: string): Promise<number> {
    return (await readValue<number>(
      this.#sql,
      "INSERT INTO workspaces (name) VALUES (?) RETURNING id",
      name,
    )) as number;
  }

  async rename(id: number, name: string): Promise<void> {
    await this.#sql.run("UPDATE workspaces SET name = ? WHERE id = ?", name, id);
  }

  async putMember(id: number, personId: string, role: MemberRole, now: Instant): Promise<void> {
    const sql = `
      INSERT INTO members (workspace_id, person_id, role, joined_at) VALUES (?, ?, ?, ?)
      ON CONFLICT (person_id, workspace_id) DO UPDATE SET role = excluded.role`;
    await this.#sql.run(sql, id, personId, role, now);
  }

  async removeMember(id: number, personId: string): Promise<void> {
    await this.#sql.run("DELETE FROM members WHERE workspace_id = ? AND person_id = ?", id, personId);
  }
}
