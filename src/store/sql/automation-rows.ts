import { parseJson } from "../../core/json-text.ts";
import type { DraftedAutomation, LiveAutomation, StoredAutomation, StoredVersion } from "../automations.ts";
import { indexedBy } from "./dialects.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { REVISION_COLUMNS, type RevisionRow, readRevision, readWritten, type WrittenRow } from "./revisions.ts";
import type { RowReader } from "./sql.ts";
import { type Fragment, sql } from "./statement.ts";

type JsonColumn = "schedule" | "throttle" | "plan" | "keyed";
export type Row = Omit<StoredAutomation, JsonColumn> & Record<JsonColumn, string | null>;
export type DraftedRow = Row & RevisionRow & { events: string | null };
type LiveRow = Row & { events: string | null; hasHeldRuns: 1 | null; expectsEveryMs: number | null };
export type VersionRow = Pick<StoredVersion, "version" | "publishedAt"> & WrittenRow & { publishedBy: string | null };

const COLUMNS = sql`id, automations.workspace_id AS "workspaceId", name, state, retired_from AS "retiredFrom", owner,
  version, draft_digest AS "draftDigest",
  draft_revision AS "draftRevision", draft_base AS "draftBase", live_digest AS "liveDigest", schedule, throttle, plan, keyed,
  tick_due_at AS "tickDueAt", created_at AS "createdAt", updated_at AS "updatedAt"`;
export const SELECT = sql`SELECT ${COLUMNS} FROM automations`;
const EVENT_TYPES = sql`(SELECT string_agg(type, ',') FROM event_triggers WHERE event_triggers.automation_id = id) AS events`;
export const SELECT_DRAFTED = sql`
  SELECT ${COLUMNS}, ${REVISION_COLUMNS}, ${EVENT_TYPES}
  FROM automations JOIN revisions ON automation_id = id AND revision = draft_revision`;
export const SELECT_LIVE = sql`
  SELECT ${COLUMNS}, ${EVENT_TYPES},
    (SELECT 1 FROM runs ${indexedBy("runs_of_automation")}
      WHERE automation_id = automations.id AND status = 'held' ORDER BY seq LIMIT 1) AS "hasHeldRuns",
    (SELECT every_ms FROM expectations WHERE automation_id = id) AS "expectsEveryMs"
  FROM automations`;
export const SELECT_PLANNED = sql`
  SELECT id, workspace_id AS "workspaceId", name, version, (SELECT max(at) FROM ticks WHERE automation_id = id AND key = '') AS "loggedUpTo"
  FROM automations`;
export const SELECT_VERSION = sql`
  SELECT version, published_at AS "publishedAt", published_by AS "publishedBy", definition, yaml
  FROM versions`;

export const IS_LIVE = sql`state IN ('active', 'paused')`;

export function inWorkspace(workspaceId: number): Fragment {
  return sql`WHERE automations.workspace_id = ${workspaceId} AND state != 'deleted'`;
}

export function fromRow(row: Row): StoredAutomation {
  return {
    ...row,
    schedule: fromColumn(row.schedule),
    throttle: fromColumn(row.throttle),
    plan: fromColumn(row.plan),
    keyed: fromColumn(row.keyed),
  };
}

export function toRow(automation: Omit<StoredAutomation, "id">): Omit<Row, "id"> {
  return {
    ...automation,
    schedule: toColumn(automation.schedule),
    throttle: toColumn(automation.throttle),
    plan: toColumn(automation.plan),
    keyed: toColumn(automation.keyed),
  };
}

export const DRAFTED: RowReader<DraftedRow, DraftedAutomation> = {
  cursorOf: ({ id }) => id,
  large: ["definition", "yaml"],
  read: ({ revision, savedAt, savedBy, isSetAside, definition, yaml, events, ...row }) => ({
    ...fromRow(row),
    draft: readRevision({ revision, savedAt, savedBy, isSetAside, definition, yaml }),
    events: events?.split(",").sort() ?? [],
  }),
};

export const VERSIONS: RowReader<VersionRow, StoredVersion> = {
  cursorOf: ({ version }) => version,
  large: ["definition", "yaml"],
  read: (row) => ({ ...row, publishedBy: fromColumn(row.publishedBy), ...readWritten(row) }),
};

export const DEFINITIONS = {
  large: ["definition" as const],
  read: ({ definition }: { definition: string }): Pick<StoredVersion, "definition"> => ({
    definition: parseJson(definition),
  }),
};

export const LIVE = {
  large: [],
  read: (row: LiveRow): LiveAutomation =>
    Object.assign(fromRow(row), {
      events: row.events?.split(",") ?? [],
      hasHeldRuns: row.hasHeldRuns === 1,
      expectsEveryMs: row.expectsEveryMs,
    }),
};

export const SELECT_MARKS = sql`
  SELECT id, plan, tick_due_at AS "tickDueAt",
    coalesce((
      SELECT coalesce(until, at) FROM ticks ${indexedBy("ticks_by_time")} WHERE automation_id = id ORDER BY at DESC LIMIT 1
    ), 0) AS "tickedUntil",
    coalesce((
      SELECT CASE WHEN due_at IS NULL THEN since + every_ms ELSE since END FROM expectations WHERE automation_id = id
    ), 0) AS "watchedFrom",
    coalesce((SELECT max(at) FROM action_starts WHERE automation_id = id), 0) AS "actedAt"
  FROM automations`;
