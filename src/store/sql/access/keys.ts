import type { Instant } from "../../../core/time/units.ts";
import type { KeyReads, KeyWrites, StoredKey } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";
import { readInSequence } from "./sequence.ts";

const KEY = sql`
  id, workspace_id AS "workspaceId", name, role, hint, created_by AS "createdBy", created_at AS "createdAt",
  expires_at AS "expiresAt", last_used_at AS "lastUsedAt"`;

export class SqlKeys implements KeyReads, KeyWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async findByHash(tokenHash: string): Promise<StoredKey | undefined> {
    return this.#db.row(sql`SELECT ${KEY} FROM api_keys WHERE token_hash = ${tokenHash}`);
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<StoredKey>> {
    return readInSequence(this.#db, page, sql`SELECT seq, ${KEY} FROM api_keys WHERE workspace_id = ${workspaceId}`);
  }

  async add(key: StoredKey, tokenHash: string): Promise<void> {
    const statement = sql`
      INSERT INTO api_keys (token_hash, id, workspace_id, name, role, hint, created_by, created_at, expires_at)
      VALUES (${tokenHash}, ${key.id}, ${key.workspaceId}, ${key.name}, ${key.role}, ${key.hint},
        ${key.createdBy}, ${key.createdAt}, ${key.expiresAt})`;
    await this.#db.run(statement);
  }

  async setLastUse(id: string, at: Instant): Promise<void> {
    await this.#db.run(sql`UPDATE api_keys SET last_used_at = ${at} WHERE id = ${id}`);
  }

  async remove(workspaceId: number, id: string): Promise<StoredKey | undefined> {
    const statement = sql`DELETE FROM api_keys WHERE workspace_id = ${workspaceId} AND id = ${id} RETURNING ${KEY}`;
    return this.#db.row(statement);
  }
}
