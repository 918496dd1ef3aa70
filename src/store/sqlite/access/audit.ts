import type { AuditEntry, AuditReads, AuditWrites } from "../../access.ts";
import type { Page, PageRequest } from "../../page.ts";
import type { Connection } from "../connection.ts";
import { readInSequence } from "./sequence.ts";

type AuditRow = Omit<AuditEntry, "actor" | "details"> & { id: number; actor: string; details: string };

export class SqliteAudit implements AuditReads, AuditWrites {
  readonly #sql: Connection;

  constructor(connection: Connection) {
    this.#sql = connection;
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<AuditEntry & { id: number }>> {
    const sql = "SELECT seq, seq AS id, at, actor, action, target, details FROM audit_log WHERE workspace_id = ?";
    const { items, next } = readInSequence<AuditRow>(this.#sql, page, sql, workspaceId);
    return {
      items: items.map((row) => ({ ...row, actor: JSON.parse(row.actor), details: JSON.parse(row.details) })),
      next,
    };
  }

  async add(workspaceId: number, { at, actor, action, target, details }: AuditEntry): Promise<void> {
    const sql = "INSERT INTO audit_log (workspace_id, at, actor, action, target, details) VALUES (?, ?, ?, ?, ?, ?)";
    this.#sql.run(sql, workspaceId, at, JSON.stringify(actor), action, target, JSON.stringify(details));
  }
}
