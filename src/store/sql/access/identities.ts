import type { IdentityReads, IdentityWrites, StoredIdentity } from "../../identities.ts";
import type { Sql } from "../sql.ts";
import { type Fragment, sql } from "../statement.ts";

export class SqlIdentities implements IdentityReads, IdentityWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(issuer: string, subject: string): Promise<StoredIdentity | undefined> {
    return (await this.#where(sql`issuer = ${issuer} AND subject = ${subject}`))[0];
  }

  async ofPerson(personId: string): Promise<StoredIdentity | undefined> {
    return (await this.#where(sql`person_id = ${personId}`))[0];
  }

  async ofMembers(workspaceId: number): Promise<StoredIdentity[]> {
    return this.#where(sql`person_id IN (SELECT person_id FROM members WHERE workspace_id = ${workspaceId})`);
  }

  async put({ personId, issuer, subject, groups }: StoredIdentity): Promise<void> {
    const statement = sql`
      INSERT INTO identities (person_id, issuer, subject, group_names)
      VALUES (${personId}, ${issuer}, ${subject}, ${JSON.stringify(groups)})
      ON CONFLICT (person_id) DO UPDATE SET
        issuer = excluded.issuer, subject = excluded.subject, group_names = excluded.group_names`;
    await this.#db.run(statement);
  }

  async remove(personId: string): Promise<void> {
    await this.#db.run(sql`DELETE FROM identities WHERE person_id = ${personId}`);
    await this.#db.run(sql`DELETE FROM sessions WHERE person_id = ${personId} AND method = 'sso'`);
  }

  async #where(condition: Fragment): Promise<StoredIdentity[]> {
    const query = sql`SELECT person_id AS "personId", issuer, subject, group_names AS names FROM identities WHERE ${condition}`;
    const rows = await this.#db.rows<Omit<StoredIdentity, "groups"> & { names: string }>(query);
    return rows.map(({ names, ...row }) => ({ ...row, groups: JSON.parse(names) }));
  }
}
