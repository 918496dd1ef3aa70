import type { Instant } from "../../../core/time/units.ts";
import type { LinkReads, LinkWrites, StoredLink } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import type { Sql } from "../sql.ts";
import { readInSequence } from "./sequence.ts";

const LINK = `
  id, purpose, workspace_id AS workspaceId, email, role, creator_id AS creatorId, created_by AS createdBy,
  created_at AS createdAt, expires_at AS expiresAt`;
const INVITATIONS = "links WHERE purpose = 'invite' AND workspace_id = ?";

export class SqlLinks implements LinkReads, LinkWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async findByHash(tokenHash: string): Promise<StoredLink | undefined> {
    return this.#sql.row(`SELECT ${LINK} FROM links WHERE token_hash = ?`, tokenHash);
  }

  async invitations(workspaceId: number, now: Instant, page: PageRequest): Promise<Page<StoredLink>> {
    const sql = `SELECT seq, ${LINK} FROM ${INVITATIONS} AND expires_at > ?`;
    return readInSequence(this.#sql, page, sql, workspaceId, now);
  }

  async put(link: StoredLink, tokenHash: string): Promise<void> {
    const clear = `
      DELETE FROM links
      WHERE expires_at <= @createdAt OR (purpose = @purpose AND workspace_id IS NOT DISTINCT FROM @workspaceId AND email IS NOT DISTINCT FROM @email)`;
    await this.#sql.run(clear, link);
    const insert = `
      INSERT INTO links (token_hash, id, purpose, workspace_id, email, role, creator_id, created_by, created_at, expires_at)
      VALUES (?, @id, @purpose, @workspaceId, @email, @role, @creatorId, @createdBy, @createdAt, @expiresAt)`;
    await this.#sql.run(insert, tokenHash, link);
  }

  async remove(id: string): Promise<void> {
    await this.#sql.run("DELETE FROM links WHERE id = ?", id);
  }

  async removeInvitation(workspaceId: number, id: string): Promise<StoredLink | undefined> {
    return this.#sql.row(`DELETE FROM ${INVITATIONS} AND id = ? RETURNING ${LINK}`, workspaceId, id);
  }

  async removeInvitationsBy(workspaceId: number, creatorId: string): Promise<void> {
    await this.#sql.run(`DELETE FROM ${INVITATIONS} AND creator_id = ?`, workspaceId, creatorId);
  }
}
