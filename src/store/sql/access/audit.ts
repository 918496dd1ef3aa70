import type { AuditEntry, AuditReads, AuditWrites } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import type { Sql } from "../sql.ts";
import { readInSequence } from "./sequence.ts";

type AuditRow = Omit<AuditEntry, "actor" | "details"> & { id: number; actor: string; details: string };

export class SqlAudit implements AuditReads, AuditWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<AuditEntry & { id: number }>> {
    const sql = "SELECT seq, seq AS id, at, actor, action, target, details FROM audit_log WHERE workspace_id = ?";
    const { items, next } = await readInSequence<AuditRow>(this.#sql, page, sql, workspaceId);
    return {
      items: items.map((row) => ({ ...row, actor: JSON.parse(row.actor), details: JSON.parse(row.details) })),
      next,
    };
  }

  async add(workspaceId: number, { at, actor, action, target, details }: AuditEntry): Promise<void> {
    const sql = "INSERT INTO audit_log (workspace_id, at, actor, action, target, details) VALUES (?, ?, ?, ?, ?, ?)";
    await this.#sql.run(sql, workspaceId, at, JSON.stringify(actor), action, target, JSON.stringify(details));
  }
}
