import type { Instant } from "../../../core/time/units.ts";
import type { PeopleReads, PeopleWrites, StoredPerson, StoredSession } from "../../access.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";

const PERSON = sql`id, name, email, password_hash AS "passwordHash", created_at AS "createdAt"`;

export class SqlPeople implements PeopleReads, PeopleWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(id: string): Promise<StoredPerson | undefined> {
    return this.#db.row(sql`SELECT ${PERSON} FROM people WHERE id = ${id}`);
  }

  async findByEmail(email: string): Promise<StoredPerson | undefined> {
    return this.#db.row(sql`SELECT ${PERSON} FROM people WHERE email = ${email}`);
  }

  async findSession(tokenHash: string): Promise<StoredSession | undefined> {
    const query = sql`
      SELECT token_hash AS "tokenHash", person_id AS "personId", method, created_at AS "createdAt",
        expires_at AS "expiresAt"
      FROM sessions WHERE token_hash = ${tokenHash}`;
    return this.#db.row(query);
  }

  async add(person: StoredPerson): Promise<void> {
    const statement = sql`
      INSERT INTO people (id, name, email, password_hash, created_at)
      VALUES (${person.id}, ${person.name}, ${person.email}, ${person.passwordHash}, ${person.createdAt})`;
    await this.#db.run(statement);
  }

  async setPassword(id: string, passwordHash: string): Promise<void> {
    await this.#db.run(sql`UPDATE people SET password_hash = ${passwordHash} WHERE id = ${id}`);
    await this.#db.run(sql`DELETE FROM sessions WHERE person_id = ${id}`);
  }

  async addSession(session: StoredSession): Promise<void> {
    await this.#db.run(sql`DELETE FROM sessions WHERE expires_at < ${session.createdAt}`);
    const statement = sql`
      INSERT INTO sessions (token_hash, person_id, method, created_at, expires_at)
      VALUES (${session.tokenHash}, ${session.personId}, ${session.method}, ${session.createdAt}, ${session.expiresAt})`;
    await this.#db.run(statement);
  }

  async extendSession(tokenHash: string, expiresAt: Instant): Promise<void> {
    await this.#db.run(sql`UPDATE sessions SET expires_at = ${expiresAt} WHERE token_hash = ${tokenHash}`);
  }

  async removeSession(tokenHash: string): Promise<void> {
    await this.#db.run(sql`DELETE FROM sessions WHERE token_hash = ${tokenHash}`);
  }
}
