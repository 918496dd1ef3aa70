import type { FetchedFile } from "../../core/steps/action.ts";
import type { Instant } from "../../core/time/units.ts";
import type {
  AttachmentReads,
  AttachmentRef,
  AttachmentWrites,
  InvitationVersion,
  KeptAttachment,
  StepRef,
} from "../attachments.ts";
import type { Sql } from "./sql.ts";
import { sql } from "./statement.ts";

export class SqlAttachments implements AttachmentReads, AttachmentWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  ofStep({ runId, position }: StepRef): Promise<KeptAttachment[]> {
    return this.#db.rows(
      sql`SELECT place, size, sequence FROM attachments WHERE run_id = ${runId} AND position = ${position}`,
    );
  }

  file({ runId, position, place }: AttachmentRef): Promise<FetchedFile | undefined> {
    return this.#db.row(sql`
      SELECT type, base64 FROM attachments WHERE run_id = ${runId} AND position = ${position} AND place = ${place}`);
  }

  async highestSequence(workspaceId: number, { uid, madeAt }: InvitationVersion, now: Instant): Promise<number | null> {
    const [highest = null] = await this.#db.column<number>(sql`
      SELECT sequence FROM attachments
      WHERE workspace_id = ${workspaceId} AND uid = ${uid} AND (made_at <= ${madeAt} OR made_at > ${now})
      ORDER BY sequence DESC LIMIT 1`);
    return highest;
  }

  async addFile(
    { runId, position, place, workspaceId }: AttachmentRef,
    { type, base64 }: FetchedFile,
    size: number,
  ): Promise<void> {
    await this.#db.run(sql`
      INSERT INTO attachments (run_id, position, place, workspace_id, size, type, base64)
      VALUES (${runId}, ${position}, ${place}, ${workspaceId}, ${size}, ${type}, ${base64}) ON CONFLICT DO NOTHING`);
  }

  async addInvitation(
    { runId, position, place, workspaceId }: AttachmentRef,
    { uid, madeAt }: InvitationVersion,
    sequence: number,
  ): Promise<void> {
    await this.#db.run(sql`
      INSERT INTO attachments (run_id, position, place, workspace_id, size, uid, made_at, sequence)
      VALUES (${runId}, ${position}, ${place}, ${workspaceId}, 0, ${uid}, ${madeAt}, ${sequence}) ON CONFLICT DO NOTHING`);
  }
}
