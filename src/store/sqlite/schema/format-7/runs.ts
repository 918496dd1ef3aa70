export const RUNS = `
  CREATE TABLE workspaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL
  ) STRICT;
  INSERT INTO workspaces (name) VALUES ('Main');

  CREATE TABLE automations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    version INTEGER,
    draft_digest TEXT NOT NULL,
    live_digest TEXT,
    schedule TEXT,
    plan TEXT,
    tick_due_at INTEGER,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    throttle TEXT
  ) STRICT;
  CREATE UNIQUE INDEX automations_named ON automations (workspace_id, name) WHERE state != 'deleted';
  CREATE INDEX automations_deleted ON automations (workspace_id, name) WHERE state = 'deleted';
  CREATE INDEX automations_listed ON automations (workspace_id) WHERE state != 'deleted';
  CREATE INDEX automations_due ON automations (tick_due_at) WHERE tick_due_at IS NOT NULL;

  CREATE TABLE drafts (
    automation_id INTEGER PRIMARY KEY REFERENCES automations ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL,
    definition TEXT NOT NULL
  ) STRICT;

  CREATE TABLE versions (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    version INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    published_at INTEGER NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (automation_id, version)
  ) STRICT;

  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    workspace_id INTEGER NOT NULL,
    automation_id INTEGER NOT NULL,
    automation TEXT NOT NULL,
    version INTEGER NOT NULL,
    key TEXT,
    idempotency_key TEXT,
    idempotency_digest TEXT,
    accepted_at INTEGER NOT NULL,
    deadline INTEGER NOT NULL,
    status TEXT NOT NULL,
    due_at INTEGER,
    lease_until INTEGER,
    finished_at INTEGER,
    error TEXT,
    progress TEXT NOT NULL,
    trigger TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX runs_of_automation ON runs (automation_id, status);
  CREATE INDEX runs_of_workspace ON runs (workspace_id, status);
  CREATE INDEX runs_of_key ON runs (workspace_id, key) WHERE key IS NOT NULL;
  CREATE INDEX runs_finished ON runs (finished_at) WHERE finished_at IS NOT NULL;
  CREATE UNIQUE INDEX runs_idempotent ON runs (automation_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
  CREATE INDEX runs_in_line ON runs (automation_id, key, status) WHERE finished_at IS NULL;
  CREATE INDEX runs_leased ON runs (automation_id) WHERE lease_until IS NOT NULL;
  -- With the automation in the index, the runs behind another's burst are found without reading the burst's rows.
  CREATE INDEX runs_due ON runs (due_at, automation_id) WHERE due_at IS NOT NULL;

  CREATE TABLE run_steps (
    run_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
  ) STRICT;

  CREATE TABLE ticks (
    automation_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    run_id TEXT,
    blocked_by TEXT,
    until INTEGER,
    decided_at INTEGER NOT NULL,
    PRIMARY KEY (automation_id, at)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX ticks_decided ON ticks (decided_at);

  CREATE TABLE run_counts (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    status TEXT NOT NULL,
    step TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (automation_id, status, step)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX run_counts_queued ON run_counts (automation_id) WHERE status = 'queued' AND count > 0;

  CREATE TABLE run_buckets (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    at INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    started INTEGER NOT NULL,
    ticks INTEGER NOT NULL,
    lateness_sum_ms REAL NOT NULL,
    lateness_max_ms INTEGER NOT NULL,
    succeeded INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    cancelled INTEGER NOT NULL,
    expired INTEGER NOT NULL,
    duration_sum_ms REAL NOT NULL,
    duration_max_ms INTEGER NOT NULL,
    PRIMARY KEY (automation_id, at)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX run_buckets_by_age ON run_buckets (at);

  CREATE TABLE health_probe (
    id INTEGER PRIMARY KEY,
    filler BLOB NOT NULL
  ) STRICT;

  CREATE TABLE service_state (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
  ) STRICT;
`;
