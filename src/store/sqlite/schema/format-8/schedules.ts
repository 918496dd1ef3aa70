// See sql/ticks.ts for `entry`. The key is empty for an automation's own schedule.
export const TICKS = `
  ALTER TABLE ticks RENAME TO former_ticks;
  CREATE TABLE ticks (
    automation_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    run_id TEXT,
    blocked_by TEXT,
    until INTEGER,
    decided_at INTEGER NOT NULL,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL,
    reason TEXT,
    actor TEXT,
    PRIMARY KEY (automation_id, key, at, entry)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO ticks SELECT *, '', 0, NULL, NULL FROM former_ticks;
  DROP TABLE former_ticks;
  CREATE INDEX ticks_decided ON ticks (decided_at);
  CREATE INDEX ticks_by_time ON ticks (automation_id, at, key, entry);
`;

// A paused schedule has no revision. `calendars` has the names in its own fields, between blanks.
export const SCHEDULES = `
  ALTER TABLE automations ADD COLUMN keyed TEXT;
  ALTER TABLE automations ADD COLUMN keyed_revision INTEGER;
  CREATE INDEX automations_keyed ON automations (id) WHERE keyed_revision IS NOT NULL;

  CREATE TABLE schedules (
    seq INTEGER PRIMARY KEY,
    automation_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    revision INTEGER,
    signature TEXT NOT NULL,
    plan TEXT,
    due_at INTEGER,
    gap_at INTEGER,
    planned_from INTEGER,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    calendars TEXT,
    fields TEXT NOT NULL,
    data TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX schedules_by_key ON schedules (automation_id, key);
  CREATE INDEX schedules_by_due_at ON schedules (automation_id, due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX schedules_by_gap_at ON schedules (automation_id, gap_at) WHERE gap_at IS NOT NULL;
  CREATE INDEX schedules_by_revision ON schedules (automation_id, revision) WHERE revision IS NOT NULL;
  CREATE INDEX schedules_by_planned_from ON schedules (automation_id, planned_from) WHERE planned_from IS NOT NULL;
  CREATE INDEX schedules_by_calendars ON schedules (automation_id, calendars) WHERE calendars IS NOT NULL;
`;

// `redoes` is the occurrence that a run by hand stands for.
export const BACKFILLS = `
  ALTER TABLE runs ADD COLUMN parent_id TEXT;
  CREATE INDEX runs_of_parent ON runs (parent_id, status) WHERE parent_id IS NOT NULL;
  ALTER TABLE runs ADD COLUMN redoes INTEGER;
  UPDATE runs SET redoes = trigger ->> 'scheduledAt'
    WHERE trigger LIKE '{"type":"manual"%' AND trigger NOT LIKE '%"scheduledAt":' || accepted_at || '}';
  CREATE INDEX runs_redoing ON runs (automation_id, redoes) WHERE redoes IS NOT NULL;

  CREATE TABLE backfills (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    automation_id INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    finished_at INTEGER,
    job TEXT NOT NULL
  ) STRICT;
  CREATE INDEX backfills_of_automation ON backfills (automation_id);
  CREATE INDEX backfills_finished ON backfills (finished_at);
  CREATE TABLE backfill_occurrences (
    backfill_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (backfill_id, at)
  ) STRICT, WITHOUT ROWID;
`;

export const UPCOMING = `
  CREATE INDEX runs_expiring ON runs (automation_id, deadline) WHERE due_at = deadline;
`;
