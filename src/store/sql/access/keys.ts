import type { KeyReads, KeyWrites, StoredKey } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import type { Sql } from "../sql.ts";
import { readInSequence } from "./sequence.ts";

const KEY = "id, workspace_id AS workspaceId, name, role, hint, created_by AS createdBy, created_at AS createdAt";
const KEY_BY_HASH = `SELECT ${KEY} FROM api_keys WHERE token_hash = ?`;

export class SqlKeys implements KeyReads, KeyWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async findByHash(tokenHash: string): Promise<StoredKey | undefined> {
    return this.#sql.row(KEY_BY_HASH, tokenHash);
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<StoredKey>> {
    return readInSequence(this.#sql, page, `SELECT seq, ${KEY} FROM api_keys WHERE workspace_id = ?`, workspaceId);
  }

  async add(key: StoredKey, tokenHash: string): Promise<void> {
    const sql = `
      INSERT INTO api_keys (token_hash, id, workspace_id, name, role, hint, created_by, created_at)
      VALUES (?, @id, @workspaceId, @name, @role, @hint, @createdBy, @createdAt)`;
    await this.#sql.run(sql, tokenHash, key);
  }

  async remove(workspaceId: number, id: string): Promise<StoredKey | undefined> {
    return this.#sql.row(`DELETE FROM api_keys WHERE workspace_id = ? AND id = ? RETURNING ${KEY}`, workspaceId, id);
  }
}
