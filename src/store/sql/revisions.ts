import type { Written } from "../../core/automation/written.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Page, PageRequest } from "../page.ts";
import type { RevisionReads, RevisionWrites, StoredRevision } from "../revisions.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { cursorOf, readPage, readValue } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { join, sql } from "./statement.ts";

/** `yaml` is empty for none, since a page measures its rows by the length of both. */
export type WrittenRow = Record<keyof Written, string>;

export interface RevisionRow extends WrittenRow {
  revision: number;
  savedAt: Instant;
  savedBy: string | null;
  isSetAside: number;
}

export const REVISION_COLUMNS = sql`
  revision, saved_at AS "savedAt", saved_by AS "savedBy", is_set_aside AS "isSetAside", definition, yaml`;
const SELECT = sql`SELECT ${REVISION_COLUMNS} FROM revisions`;

export function readWritten({ definition, yaml }: WrittenRow): Written {
  return { definition: parseJson(definition), yaml: yaml || null };
}

export function readRevision({ revision, savedAt, savedBy, isSetAside, ...written }: RevisionRow): StoredRevision {
  return { revision, savedAt, savedBy: fromColumn(savedBy), isSetAside: isSetAside === 1, ...readWritten(written) };
}

const REVISIONS: RowReader<RevisionRow, StoredRevision> = {
  cursorOf: ({ revision }) => revision,
  large: ["definition", "yaml"],
  read: readRevision,
};

export class SqlRevisions implements RevisionReads, RevisionWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(automationId: number, revision: number): Promise<StoredRevision | undefined> {
    const row = await this.#db.row<RevisionRow>(
      sql`${SELECT} WHERE automation_id = ${automationId} AND revision = ${revision}`,
    );
    return row && readRevision(row);
  }

  list(automationId: number, page: PageRequest): Promise<Page<StoredRevision>> {
    const query = sql`
      ${SELECT} WHERE automation_id = ${automationId} AND revision < ${cursorOf(page)} ORDER BY revision DESC`;
    return readPage(this.#db, REVISIONS, page.limit, query);
  }

  async add(
    { id, workspaceId }: { id: number; workspaceId: number },
    saved: Omit<StoredRevision, "revision">,
  ): Promise<StoredRevision> {
    const last = await readValue<number>(
      this.#db,
      sql`SELECT max(revision) FROM revisions WHERE automation_id = ${id}`,
    );
    const revision = (last ?? 0) + 1;
    const { savedAt, savedBy, isSetAside, definition, yaml } = saved;
    const values = [savedAt, toColumn(savedBy), Number(isSetAside), stringifyJson(definition), yaml ?? ""];
    const statement = sql`
      INSERT INTO revisions (automation_id, revision, workspace_id, saved_at, saved_by, is_set_aside, definition, yaml)
      VALUES (${id}, ${revision}, ${workspaceId}, ${join(values)})`;
    await this.#db.run(statement);
    return { ...saved, revision };
  }

  async removeUpTo(id: number, revision: number): Promise<void> {
    const statement = sql`
      DELETE FROM revisions WHERE automation_id = ${id} AND revision <= ${revision}
        AND revision != (SELECT draft_revision FROM automations WHERE id = ${id})`;
    await this.#db.run(statement);
  }
}
