import type { Instant } from "../../../core/time/units.ts";
import type { RequestReads, RequestWrites, StoredRequest } from "../../requests.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";

export class SqlRequests implements RequestReads, RequestWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(keyHash: string, now: Instant): Promise<StoredRequest | undefined> {
    const query = sql`
      SELECT key_hash AS "keyHash", workspace_id AS "workspaceId", attempt, sealed_fingerprint AS "sealedFingerprint",
        sealed_answer AS "sealedAnswer", expires_at AS "expiresAt"
      FROM requests WHERE key_hash = ${keyHash} AND expires_at > ${now}`;
    return this.#db.row(query);
  }

  async add(request: Omit<StoredRequest, "sealedAnswer">, now: Instant): Promise<void> {
    await this.#db.run(sql`DELETE FROM requests WHERE expires_at <= ${now}`);
    const statement = sql`
      INSERT INTO requests (key_hash, workspace_id, attempt, sealed_fingerprint, expires_at)
      VALUES (${request.keyHash}, ${request.workspaceId}, ${request.attempt}, ${request.sealedFingerprint}, ${request.expiresAt})
      ON CONFLICT (key_hash) DO NOTHING`;
    await this.#db.run(statement);
  }

  async setAnswer(keyHash: string, sealedAnswer: string): Promise<void> {
    await this.#db.run(sql`UPDATE requests SET sealed_answer = ${sealedAnswer} WHERE key_hash = ${keyHash}`);
  }
}
