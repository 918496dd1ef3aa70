import type { JsonObject } from "../../core/json.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { Instant } from "../../core/time/units.ts";
import type {
  AutomationName,
  AutomationReads,
  AutomationWrites,
  DraftedAutomation,
  LiveAutomation,
  Marks,
  PlannedAutomation,
  StoredAutomation,
  StoredVersion,
  VersionId,
} from "../automations.ts";
import type { Page, PageRequest } from "../page.ts";
import {
  DEFINITIONS,
  DRAFTED,
  type DraftedRow,
  fromRow,
  IS_LIVE,
  inWorkspace,
  LIVE,
  type Row,
  SELECT,
  SELECT_DRAFTED,
  SELECT_LIVE,
  SELECT_MARKS,
  SELECT_PLANNED,
  SELECT_VERSION,
  toRow,
  VERSIONS,
  type VersionRow,
} from "./automation-rows.ts";
import type { Coordination } from "./coordination.ts";
import { indexedBy, inList, limitTo, TAKE } from "./dialects.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { cursorOf, readEach, readPage, readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";
import { EMPTY, join, sql } from "./statement.ts";

const PLANS = { table: "automations", columns: ["plan", "tick_due_at", "id"] };

export class SqlAutomations implements AutomationReads, AutomationWrites {
  readonly #db: Sql;
  readonly #coordination: Coordination;

  constructor(db: Sql, coordination: Coordination) {
    this.#coordination = coordination;
    this.#db = db;
  }

  async find(workspaceId: number, name: string): Promise<StoredAutomation | undefined> {
    const row = await this.#db.row<Row>(sql`${SELECT} ${inWorkspace(workspaceId)} AND name = ${name}`);
    return row && fromRow(row);
  }

  async findDrafted(workspaceId: number, name: string): Promise<DraftedAutomation | undefined> {
    const row = await this.#db.row<DraftedRow>(sql`${SELECT_DRAFTED} ${inWorkspace(workspaceId)} AND name = ${name}`);
    return row && DRAFTED.read(row);
  }

  async findForUpdate(workspaceId: number, name: string): Promise<DraftedAutomation | undefined> {
    await this.#coordination.excludeBatches([{ workspaceId, name }]);
    return this.findDrafted(workspaceId, name);
  }

  async findEachForUpdate(earlier: StoredAutomation[]): Promise<StoredAutomation[]> {
    await this.#coordination.excludeBatches(earlier);
    return this.byIds(earlier.map(({ id }) => id));
  }

  findLive(names: AutomationName[]): Promise<(LiveAutomation | undefined)[]> {
    const queries = names.map(
      ({ workspaceId, name }) => sql`${SELECT_LIVE} ${inWorkspace(workspaceId)} AND name = ${name} LIMIT 1`,
    );
    return readEach(this.#db, LIVE, queries);
  }

  async byIds(ids: number[]): Promise<StoredAutomation[]> {
    return (await this.#db.rows<Row>(sql`${SELECT} WHERE id ${inList(ids)}`)).map(fromRow);
  }

  async everKeyed(workspaceId: number): Promise<StoredAutomation[]> {
    return (await this.#db.rows<Row>(sql`${SELECT} ${inWorkspace(workspaceId)} AND keyed IS NOT NULL`)).map(fromRow);
  }

  async lastIdNamed(workspaceId: number, name: string): Promise<number | undefined> {
    const query = sql`
      SELECT id FROM automations
      WHERE workspace_id = ${workspaceId} AND name = ${name} AND state = 'deleted' ORDER BY id DESC LIMIT 1`;
    return (await this.find(workspaceId, name))?.id ?? (await readValue<number>(this.#db, query));
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<DraftedAutomation>> {
    const query = sql`${SELECT_DRAFTED} ${inWorkspace(workspaceId)} AND id < ${cursorOf(page)} ORDER BY id DESC`;
    return readPage(this.#db, DRAFTED, page.limit, query);
  }

  async version(automationId: number, version: number): Promise<StoredVersion | undefined> {
    const row = await this.#db.row<VersionRow>(
      sql`${SELECT_VERSION} WHERE automation_id = ${automationId} AND version = ${version}`,
    );
    return row && VERSIONS.read(row);
  }

  definitions(ids: VersionId[]): Promise<(Pick<StoredVersion, "definition"> | undefined)[]> {
    const queries = ids.map(
      ({ automationId, version }) =>
        sql`SELECT definition FROM versions WHERE automation_id = ${automationId} AND version = ${version}`,
    );
    return readEach(this.#db, DEFINITIONS, queries);
  }

  async versions(automationId: number, page: PageRequest): Promise<Page<StoredVersion>> {
    const query = sql`
      ${SELECT_VERSION} WHERE automation_id = ${automationId} AND version < ${cursorOf(page)} ORDER BY version DESC`;
    return readPage(this.#db, VERSIONS, page.limit, query);
  }

  async liveDefinitions(workspaceId: number, which: string[] | "callers"): Promise<JsonObject[]> {
    const condition = which === "callers" ? sql`definition LIKE '%"automation":%'` : sql`name ${inList(which)}`;
    const texts = await this.#db.column<string>(sql`
      SELECT definition FROM automations JOIN versions ON automation_id = id AND versions.version = automations.version
      ${inWorkspace(workspaceId)} AND ${IS_LIVE} AND ${condition}`);
    return texts.map((text) => parseJson(text));
  }

  publishedNames(workspaceId: number, owner?: string): Promise<string[]> {
    const owned = owner === undefined ? EMPTY : sql`AND owner = ${owner}`;
    return this.#db.column(sql`SELECT name FROM automations ${inWorkspace(workspaceId)} AND ${IS_LIVE} ${owned}`);
  }

  async versionsMentioning(workspaceId: number, name: string, which: "former" | "all"): Promise<Map<number, number[]>> {
    const pattern = `%${name}%`;
    const former = which === "all" ? EMPTY : sql`AND (versions.version < automations.version OR state = 'retired')`;
    const query = sql`
      SELECT id, versions.version FROM automations JOIN versions ON automation_id = id
      ${inWorkspace(workspaceId)} ${former} AND definition LIKE ${pattern}`;
    const rows = await this.#db.rows<{ id: number; version: number }>(query);
    const found = new Map(rows.map(({ id }): [number, number[]] => [id, []]));
    for (const { id, version } of rows) found.get(id)?.push(version);
    return found;
  }

  async nextTickDueAt(ids: number[]): Promise<Instant | null> {
    const query = sql`
      SELECT min(tick_due_at) FROM automations WHERE tick_due_at IS NOT NULL AND NOT (id ${inList(ids)})`;
    return (await readValue<Instant>(this.#db, query)) ?? null;
  }

  takeDueForTick(now: Instant, limit: number, ids: number[]): Promise<PlannedAutomation[]> {
    return this.#db.rows(sql`
      ${SELECT_PLANNED} WHERE tick_due_at <= ${now} AND NOT (id ${inList(ids)}) ORDER BY tick_due_at ${limitTo(limit)} ${TAKE}`);
  }

  takePlanned(ids: number[]): Promise<PlannedAutomation[]> {
    return this.#db.rows(sql`${SELECT_PLANNED} WHERE id ${inList(ids)} ${TAKE}`);
  }

  plannedWithOtherZoneData(zoneData: string, afterId: number, limit: number): Promise<number[]> {
    const pattern = `%"zoneData":${JSON.stringify(zoneData)}%`;
    return this.#db.column(
      sql`SELECT id FROM automations WHERE id > ${afterId} AND plan NOT LIKE ${pattern} ORDER BY id LIMIT ${limit}`,
    );
  }

  async marks(afterId: number, limit: number): Promise<Marks[]> {
    const rows = await this.#db.rows<Omit<Marks, "plan"> & Pick<Row, "plan">>(
      sql`${SELECT_MARKS} WHERE id > ${afterId} ORDER BY id LIMIT ${limit}`,
    );
    return rows.map((row) => ({ ...row, plan: fromColumn(row.plan) }));
  }

  async create(automation: Omit<StoredAutomation, "id">): Promise<number> {
    const row = toRow(automation);
    const statement = sql`
      INSERT INTO automations
        (workspace_id, name, state, version, draft_digest, live_digest, schedule, plan, tick_due_at, created_at, updated_at)
      VALUES
        (${row.workspaceId}, ${row.name}, ${row.state}, ${row.version}, ${row.draftDigest}, ${row.liveDigest},
          ${row.schedule}, ${row.plan}, ${row.tickDueAt}, ${row.createdAt}, ${row.updatedAt})
      RETURNING id`;
    return (await readValue<number>(this.#db, statement)) as number;
  }

  async update(automation: StoredAutomation): Promise<void> {
    const row = toRow(automation);
    const statement = sql`
      UPDATE automations SET state = ${row.state}, retired_from = ${row.retiredFrom}, owner = ${row.owner},
        version = ${row.version}, draft_digest = ${row.draftDigest},
        draft_base = ${row.draftBase}, draft_revision = ${row.draftRevision}, live_digest = ${row.liveDigest},
        schedule = ${row.schedule}, throttle = ${row.throttle}, plan = ${row.plan},
        keyed = ${row.keyed}, keyed_revision = ${automation.keyed?.isOn ? automation.keyed.revision : null},
        tick_due_at = ${row.tickDueAt}, updated_at = ${row.updatedAt}
      WHERE id = ${automation.id}`;
    await this.#db.run(statement);
  }

  savePlans(automations: StoredAutomation[]): Promise<void> {
    return this.#db.updateMany(
      PLANS,
      automations.map(({ id, plan, tickDueAt }) => [toColumn(plan), tickDueAt, id]),
    );
  }

  async addVersion(
    { id, workspaceId }: StoredAutomation,
    { version, publishedAt, publishedBy, definition, yaml }: StoredVersion,
  ): Promise<void> {
    const values = [publishedAt, toColumn(publishedBy), stringifyJson(definition), yaml ?? ""];
    const statement = sql`
      INSERT INTO versions (automation_id, version, workspace_id, published_at, published_by, definition, yaml)
      VALUES (${id}, ${version}, ${workspaceId}, ${join(values)})`;
    await this.#db.run(statement);
  }

  async setYaml(id: number, version: number, yaml: string | null): Promise<void> {
    const statement = sql`
      UPDATE versions SET yaml = ${yaml ?? ""} WHERE automation_id = ${id} AND version = ${version}`;
    await this.#db.run(statement);
  }

  async purgeDeleted(limit: number): Promise<number> {
    const statement = sql`
      DELETE FROM automations WHERE id IN (
        SELECT id FROM automations AS deleted ${indexedBy("automations_deleted")}
        WHERE state = 'deleted'
          AND NOT EXISTS (SELECT 1 FROM runs WHERE automation_id = deleted.id)
          AND NOT EXISTS (SELECT 1 FROM ticks WHERE automation_id = deleted.id)
          AND NOT EXISTS (SELECT 1 FROM schedules WHERE automation_id = deleted.id)
          AND NOT EXISTS (SELECT 1 FROM backfills WHERE automation_id = deleted.id)
        LIMIT ${limit})`;
    return this.#db.run(statement);
  }
}
