import type { JsonObject } from "../../core/json.ts";
import type { Instant } from "../../core/time/units.ts";
import type {
  AutomationReads,
  AutomationWrites,
  DraftedAutomation,
  LiveDefinition,
  StoredAutomation,
  StoredVersion,
} from "../automations.ts";
import type { Page, PageRequest } from "../page.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { cursorOf, readItems, readPage, readValue } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";

type JsonColumn = "schedule" | "throttle" | "plan";
type Row = Omit<StoredAutomation, JsonColumn> & Record<JsonColumn, string | null>;
type VersionRow = Omit<StoredVersion, "definition"> & { definition: string };

const COLUMNS = `id, automations.workspace_id AS workspaceId, name, state, version, draft_digest AS draftDigest,
  live_digest AS liveDigest, schedule, throttle, plan, tick_due_at AS tickDueAt, created_at AS createdAt, updated_at AS updatedAt`;
const SELECT = `SELECT ${COLUMNS} FROM automations`;
const SELECT_DRAFTED = `SELECT ${COLUMNS}, definition AS draft FROM automations JOIN drafts ON automation_id = id`;
const SELECT_VERSION = "SELECT version, published_at AS publishedAt, definition FROM versions WHERE automation_id = ?";
const IN_WORKSPACE = "WHERE automations.workspace_id = ? AND state != 'deleted'";
const FIND = `${SELECT} ${IN_WORKSPACE} AND name = ?`;

function fromRow(row: Row): StoredAutomation {
  return { ...row, schedule: fromColumn(row.schedule), throttle: fromColumn(row.throttle), plan: fromColumn(row.plan) };
}

function toRow(automation: Omit<StoredAutomation, "id">): Omit<Row, "id"> {
  return {
    ...automation,
    schedule: toColumn(automation.schedule),
    throttle: toColumn(automation.throttle),
    plan: toColumn(automation.plan),
  };
}

const DRAFTED: RowReader<Row & { draft: string }, DraftedAutomation> = {
  cursorOf: ({ id }) => id,
  large: ["draft"],
  read: (row) => ({ ...fromRow(row), draft: JSON.parse(row.draft) }),
};

const VERSIONS: RowReader<VersionRow, StoredVersion> = {
  cursorOf: ({ version }) => version,
  large: ["definition"],
  read: (row) => ({ ...row, definition: JSON.parse(row.definition) }),
};

const LIVE_DEFINITIONS: RowReader<{ id: number; version: number; definition: string }, LiveDefinition> = {
  cursorOf: ({ id }) => id,
  large: ["definition"],
  read: ({ id, version, definition }) => ({ automationId: id, version, definition: JSON.parse(definition) }),
};

const PLANS = { table: "automations", columns: ["plan", "tick_due_at", "id"] };

export class SqlAutomations implements AutomationReads, AutomationWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async find(workspaceId: number, name: string): Promise<StoredAutomation | undefined> {
    const row = await this.#sql.row<Row>(FIND, workspaceId, name);
    return row && fromRow(row);
  }

  async findDrafted(workspaceId: number, name: string): Promise<DraftedAutomation | undefined> {
    const row = await this.#sql.row<Row & { draft: string }>(
      `${SELECT_DRAFTED} ${IN_WORKSPACE} AND name = ?`,
      workspaceId,
      name,
    );
    return row && DRAFTED.read(row);
  }

  async byId(id: number): Promise<StoredAutomation | undefined> {
    const row = await this.#sql.row<Row>(`${SELECT} WHERE id = ?`, id);
    return row && fromRow(row);
  }

  async lastIdNamed(workspaceId: number, name: string): Promise<number | undefined> {
    const deleted =
      "SELECT id FROM automations WHERE workspace_id = ? AND name = ? AND state = 'deleted' ORDER BY id DESC LIMIT 1";
    return (await this.find(workspaceId, name))?.id ?? (await readValue<number>(this.#sql, deleted, workspaceId, name));
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<DraftedAutomation>> {
    const sql = `${SELECT_DRAFTED} ${IN_WORKSPACE} AND id < ? ORDER BY id DESC`;
    return readPage(this.#sql, DRAFTED, page.limit, sql, workspaceId, cursorOf(page));
  }

  async version(automationId: number, version: number): Promise<StoredVersion | undefined> {
    const row = await this.#sql.row<VersionRow>(`${SELECT_VERSION} AND version = ?`, automationId, version);
    return row && VERSIONS.read(row);
  }

  liveDefinitions(ids: number[]): Promise<LiveDefinition[]> {
    const sql = `
      SELECT id, versions.version, definition
      FROM automations JOIN versions ON automation_id = id AND versions.version = automations.version WHERE id IN @ids`;
    return readItems(this.#sql, LIVE_DEFINITIONS, ids.length, sql, { ids });
  }

  async versions(automationId: number, page: PageRequest): Promise<Page<StoredVersion>> {
    const sql = `${SELECT_VERSION} AND version < ? ORDER BY version DESC`;
    return readPage(this.#sql, VERSIONS, page.limit, sql, automationId, cursorOf(page));
  }

  async nextTickDueAt(): Promise<Instant | null> {
    return (
      (await readValue<Instant>(this.#sql, "SELECT min(tick_due_at) FROM automations WHERE tick_due_at IS NOT NULL")) ??
      null
    );
  }

  async dueForTick(now: Instant, limit: number): Promise<StoredAutomation[]> {
    const sql = `${SELECT} WHERE tick_due_at <= ? ORDER BY tick_due_at LIMIT ${limit}`;
    return (await this.#sql.rows<Row>(sql, now)).map(fromRow);
  }

  async plannedWithOtherZoneData(zoneData: string, afterId: number, limit: number): Promise<StoredAutomation[]> {
    const sql = `${SELECT} WHERE id > ? AND plan NOT LIKE ? ORDER BY id LIMIT ?`;
    return (await this.#sql.rows<Row>(sql, afterId, `%"zoneData":${JSON.stringify(zoneData)}%`, limit)).map(fromRow);
  }

  async create(automation: Omit<StoredAutomation, "id">): Promise<number> {
    const sql = `
      INSERT INTO automations
        (workspace_id, name, state, version, draft_digest, live_digest, schedule, plan, tick_due_at, created_at, updated_at)
      VALUES
        (@workspaceId, @name, @state, @version, @draftDigest, @liveDigest, @schedule, @plan, @tickDueAt, @createdAt, @updatedAt)
      RETURNING id`;
    return (await readValue<number>(this.#sql, sql, toRow(automation))) as number;
  }

  async update(automation: StoredAutomation): Promise<void> {
    const sql = `
      UPDATE automations SET state = @state, version = @version, draft_digest = @draftDigest, live_digest = @liveDigest,
        schedule = @schedule, throttle = @throttle, plan = @plan, tick_due_at = @tickDueAt, updated_at = @updatedAt
      WHERE id = @id`;
    await this.#sql.run(sql, toRow(automation));
  }

  savePlans(automations: StoredAutomation[]): Promise<void> {
    return this.#sql.updateMany(
      PLANS,
      automations.map(({ id, plan, tickDueAt }) => [toColumn(plan), tickDueAt, id]),
    );
  }

  async saveDraft({ id, workspaceId }: StoredAutomation, draft: JsonObject): Promise<void> {
    const sql = `
      INSERT INTO drafts (automation_id, workspace_id, definition) VALUES (?, ?, ?)
      ON CONFLICT (automation_id) DO UPDATE SET definition = excluded.definition`;
    await this.#sql.run(sql, id, workspaceId, JSON.stringify(draft));
  }

  async addVersion(
    { id, workspaceId }: StoredAutomation,
    { version, publishedAt, definition }: StoredVersion,
  ): Promise<void> {
    const sql =
      "INSERT INTO versions (automation_id, version, workspace_id, published_at, definition) VALUES (?, ?, ?, ?, ?)";
    await this.#sql.run(sql, id, version, workspaceId, publishedAt, JSON.stringify(definition));
  }

  async purgeDeleted(limit: number): Promise<number> {
    const sql = `
      DELETE FROM automations WHERE id IN (
        SELECT id FROM automations AS deleted INDEXED BY automations_deleted
        WHERE state = 'deleted'
          AND NOT EXISTS (SELECT 1 FROM runs WHERE automation_id = deleted.id)
          AND NOT EXISTS (SELECT 1 FROM ticks WHERE automation_id = deleted.id)
        LIMIT ?)`;
    return this.#sql.run(sql, limit);
  }
}
