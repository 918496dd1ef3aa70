import type { Instant } from "../../../core/time/units.ts";
import type { LinkReads, LinkWrites, StoredLink } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";
import { readInSequence } from "./sequence.ts";

const LINK = sql`
  id, purpose, workspace_id AS "workspaceId", email, role, creator_id AS "creatorId", created_by AS "createdBy",
  created_at AS "createdAt", expires_at AS "expiresAt"`;
const INVITATIONS = sql`links WHERE purpose = 'invite'`;

export class SqlLinks implements LinkReads, LinkWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async findByHash(tokenHash: string): Promise<StoredLink | undefined> {
    return this.#db.row(sql`SELECT ${LINK} FROM links WHERE token_hash = ${tokenHash}`);
  }

  async invitations(workspaceId: number, now: Instant, page: PageRequest): Promise<Page<StoredLink>> {
    const query = sql`
      SELECT seq, ${LINK} FROM ${INVITATIONS} AND workspace_id = ${workspaceId} AND expires_at > ${now}`;
    return readInSequence(this.#db, page, query);
  }

  async put(link: StoredLink, tokenHash: string): Promise<void> {
    const clear = sql`
      DELETE FROM links
      WHERE expires_at <= ${link.createdAt} OR (purpose = ${link.purpose}
        AND workspace_id IS NOT DISTINCT FROM ${link.workspaceId} AND email IS NOT DISTINCT FROM ${link.email})`;
    await this.#db.run(clear);
    const statement = sql`
      INSERT INTO links (token_hash, id, purpose, workspace_id, email, role, creator_id, created_by, created_at, expires_at)
      VALUES (${tokenHash}, ${link.id}, ${link.purpose}, ${link.workspaceId}, ${link.email}, ${link.role},
        ${link.creatorId}, ${link.createdBy}, ${link.createdAt}, ${link.expiresAt})`;
    await this.#db.run(statement);
  }

  async remove(id: string): Promise<void> {
    await this.#db.run(sql`DELETE FROM links WHERE id = ${id}`);
  }

  async removeInvitation(workspaceId: number, id: string): Promise<StoredLink | undefined> {
    const statement = sql`
      DELETE FROM ${INVITATIONS} AND workspace_id = ${workspaceId} AND id = ${id} RETURNING ${LINK}`;
    return this.#db.row(statement);
  }

  async removeInvitationsBy(workspaceId: number, creatorId: string, now: Instant): Promise<StoredLink[]> {
    const statement = sql`
      DELETE FROM ${INVITATIONS} AND workspace_id = ${workspaceId} AND creator_id = ${creatorId} RETURNING ${LINK}`;
    return (await this.#db.rows<StoredLink>(statement)).filter(({ expiresAt }) => expiresAt > now);
  }

  async removeResets(email: string): Promise<void> {
    const statement = sql`DELETE FROM links WHERE purpose = 'reset' AND workspace_id IS NULL AND email = ${email}`;
    await this.#db.run(statement);
  }
}
