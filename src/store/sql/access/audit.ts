import type { AuditEntry, AuditReads, AuditWrites } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import type { Sql } from "../sql.ts";
import { sql } from "../statement.ts";
import { readInSequence } from "./sequence.ts";

type AuditRow = Omit<AuditEntry, "actor" | "details"> & { id: number; actor: string; details: string };

export class SqlAudit implements AuditReads, AuditWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<AuditEntry & { id: number }>> {
    const query = sql`
      SELECT seq, seq AS id, at, actor, action, target, details FROM audit_log WHERE workspace_id = ${workspaceId}`;
    const { items, next } = await readInSequence<AuditRow>(this.#db, page, query);
    return {
      items: items.map((row) => ({ ...row, actor: JSON.parse(row.actor), details: JSON.parse(row.details) })),
      next,
    };
  }

  async add(workspaceId: number, { at, actor, action, target, details }: AuditEntry): Promise<void> {
    const statement = sql`
      INSERT INTO audit_log (workspace_id, at, actor, action, target, details)
      VALUES (${workspaceId}, ${at}, ${JSON.stringify(actor)}, ${action}, ${target}, ${JSON.stringify(details)})`;
    await this.#db.run(statement);
  }
}
