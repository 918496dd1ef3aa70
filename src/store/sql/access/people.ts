import type { Instant } from "../../../core/time/units.ts";
import type { PeopleReads, PeopleWrites, StoredPerson, StoredSession } from "../../access.ts";
import type { Sql } from "../sql.ts";

const PERSON = "id, name, email, password_hash AS passwordHash, created_at AS createdAt";

export class SqlPeople implements PeopleReads, PeopleWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async find(id: string): Promise<StoredPerson | undefined> {
    return this.#sql.row(`SELECT ${PERSON} FROM people WHERE id = ?`, id);
  }

  async findByEmail(email: string): Promise<StoredPerson | undefined> {
    return this.#sql.row(`SELECT ${PERSON} FROM people WHERE email = ?`, email);
  }

  async findSession(tokenHash: string): Promise<StoredSession | undefined> {
    const sql = `
      SELECT token_hash AS tokenHash, person_id AS personId, created_at AS createdAt, expires_at AS expiresAt
      FROM sessions WHERE token_hash = ?`;
    return this.#sql.row(sql, tokenHash);
  }

  async add(person: StoredPerson): Promise<void> {
    const sql = `
      INSERT INTO people (id, name, email, password_hash, created_at)
      VALUES (@id, @name, @email, @passwordHash, @createdAt)`;
    await this.#sql.run(sql, person);
  }

  async setPassword(id: string, passwordHash: string): Promise<void> {
    await this.#sql.run("UPDATE people SET password_hash = ? WHERE id = ?", passwordHash, id);
    await this.#sql.run("DELETE FROM sessions WHERE person_id = ?", id);
  }

  async addSession(session: StoredSession): Promise<void> {
    await this.#sql.run("DELETE FROM sessions WHERE expires_at < ?", session.createdAt);
    const sql = `
      INSERT INTO sessions (token_hash, person_id, created_at, expires_at)
      VALUES (@tokenHash, @personId, @createdAt, @expiresAt)`;
    await this.#sql.run(sql, session);
  }

  async extendSession(tokenHash: string, expiresAt: Instant): Promise<void> {
    await this.#sql.run("UPDATE sessions SET expires_at = ? WHERE token_hash = ?", expiresAt, tokenHash);
  }

  async removeSession(tokenHash: string): Promise<void> {
    await this.#sql.run("DELETE FROM sessions WHERE token_hash = ?", tokenHash);
  }
}
