import type { Instant } from "../../core/time/units.ts";
import type { Page, PageRequest } from "../page.ts";
import type { OptOutCursor, Recipient, RecipientName, RecipientReads, RecipientWrites } from "../recipients.ts";
import { inList } from "./dialects.ts";
import { readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { sql } from "./statement.ts";

type Row = Omit<Recipient, "sent"> & { sent: string };

const SELECT = sql`
  SELECT id, workspace_id AS "workspaceId", topic, address, subject, language, opted_out_at AS "optedOutAt", sent FROM topic_recipients`;

const ROWS: RowReader<Row, Recipient, OptOutCursor> = {
  cursorOf: ({ optedOutAt, id }) => [optedOutAt as Instant, id],
  large: ["sent"],
  read: (row) => ({ ...row, sent: JSON.parse(row.sent) }),
};

const RECIPIENTS = {
  table: "topic_recipients",
  columns: ["id", "workspace_id", "topic", "address", "subject", "language", "opted_out_at", "sent"],
};

const REPLACE = `
  ON CONFLICT (id) DO UPDATE SET
    address = excluded.address, subject = excluded.subject, language = excluded.language,
    opted_out_at = excluded.opted_out_at, sent = excluded.sent`;

export class SqlRecipients implements RecipientReads, RecipientWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(id: string): Promise<Recipient | undefined> {
    const row = await this.#db.row<Row>(sql`${SELECT} WHERE id = ${id}`);
    return row && ROWS.read(row);
  }

  async matching(names: RecipientName[]): Promise<Recipient[][]> {
    const queries = names.map(
      ({ id, workspaceId, topic, address }) => sql`
        ${SELECT} WHERE id = ${id} UNION ALL
        ${SELECT} WHERE workspace_id = ${workspaceId} AND address = ${address ?? ""} AND topic = ${topic} AND id <> ${id}`,
    );
    return (await this.#db.rowsForEach<Row>(queries)).map((rows) => rows.map(ROWS.read));
  }

  optOuts(
    workspaceId: number,
    topic: string,
    { limit, before }: PageRequest<OptOutCursor>,
  ): Promise<Page<Recipient, OptOutCursor>> {
    const [at, id] = before ?? [Number.MAX_SAFE_INTEGER, ""];
    const query = sql`
      ${SELECT} WHERE workspace_id = ${workspaceId} AND topic = ${topic} AND opted_out_at IS NOT NULL
        AND (opted_out_at, id) < (${at}, ${id})
      ORDER BY opted_out_at DESC, id DESC`;
    return readPage(this.#db, ROWS, limit, query);
  }

  save(recipients: Recipient[]): Promise<void> {
    const rows = recipients.map(({ id, workspaceId, topic, address, subject, language, optedOutAt, sent }) => [
      id,
      workspaceId,
      topic,
      address,
      subject,
      language,
      optedOutAt,
      JSON.stringify(sent),
    ]);
    return this.#db.insertMany(RECIPIENTS, rows, REPLACE);
  }

  async erase(workspaceId: number, subject: string, addresses: string[]): Promise<void> {
    const own = sql`FROM topic_recipients WHERE workspace_id = ${workspaceId} AND subject IS NOT NULL AND subject = ${subject}`;
    const all = [...addresses, ...(await this.#db.column<string>(sql`SELECT address ${own} AND address IS NOT NULL`))];
    await this.#db.send(sql`
      UPDATE topic_recipients SET address = NULL, subject = NULL WHERE workspace_id = ${workspaceId} AND address ${inList(all)}`);
  }
}
