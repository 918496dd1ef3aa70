import type { Instant } from "../../../core/time/units.ts";
import type { Attempter, FailedAttempt, FailureReads, FailureWrites } from "../../access.ts";
import { readValue } from "../paging.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";

export class SqlFailures implements FailureReads, FailureWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async sharing({ network, email }: Attempter, after: Instant, until: Instant): Promise<FailedAttempt[]> {
    const live = sql`
      SELECT seq, network, email, expires_at AS "expiresAt" FROM failed_attempts
      WHERE expires_at > ${after} AND expires_at <= ${until}`;
    const query = sql`${live} AND network = ${network} UNION ${live} AND email = ${email}`;
    const failures = await this.#db.rows<FailedAttempt>(query);
    return failures.sort((a, b) => b.expiresAt - a.expiresAt);
  }

  async add(failure: FailedAttempt, kept: number): Promise<number> {
    const statement = sql`
      INSERT INTO failed_attempts (network, email, expires_at)
      VALUES (${failure.network}, ${failure.email}, ${failure.expiresAt}) RETURNING seq`;
    const id = (await readValue<number>(this.#db, statement)) as number;
    await this.#db.run(sql`DELETE FROM failed_attempts WHERE seq <= ${id - kept}`);
    return id;
  }

  async remove(id: number): Promise<void> {
    await this.#db.run(sql`DELETE FROM failed_attempts WHERE seq = ${id}`);
  }

  async removeAt(email: string): Promise<void> {
    await this.#db.run(sql`DELETE FROM failed_attempts WHERE email = ${email}`);
  }

  async prune(now: Instant, limit: number): Promise<number> {
    const statement = sql`
      DELETE FROM failed_attempts WHERE seq IN (SELECT seq FROM failed_attempts
      WHERE expires_at <= ${now} LIMIT ${limit})`;
    return this.#db.run(statement);
  }
}
