export const EVENTS = `
  CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    key TEXT,
    accepted_at INTEGER NOT NULL,
    source TEXT NOT NULL,
    lineage TEXT NOT NULL,
    delivery TEXT,
    data TEXT NOT NULL,
    UNIQUE (workspace_id, id)
  ) STRICT;
  CREATE INDEX events_of_workspace ON events (workspace_id);
  CREATE INDEX events_of_type ON events (workspace_id, type);
  CREATE INDEX events_of_key ON events (workspace_id, key) WHERE key IS NOT NULL;
  CREATE INDEX events_by_age ON events (accepted_at);
  CREATE INDEX events_undelivered ON events (seq) WHERE delivery IS NOT NULL;
  CREATE INDEX events_undelivered_of_key ON events (workspace_id, key) WHERE delivery IS NOT NULL;

  CREATE TABLE event_effects (
    id INTEGER PRIMARY KEY,
    seq INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    automation_id INTEGER NOT NULL,
    automation TEXT NOT NULL,
    run_id TEXT,
    detail TEXT,
    is_replayable INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX event_effects_of_event ON event_effects (seq);
  CREATE INDEX event_effects_replayable ON event_effects (automation_id, seq) WHERE is_replayable = 1;

  CREATE TABLE listeners (
    workspace_id INTEGER NOT NULL,
    type TEXT NOT NULL,
    purpose TEXT NOT NULL,
    key TEXT NOT NULL,
    after_seq INTEGER NOT NULL,
    run_id TEXT NOT NULL,
    PRIMARY KEY (workspace_id, type, purpose, key, after_seq, run_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE event_triggers (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    type TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    PRIMARY KEY (automation_id, type)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX event_triggers_of_type ON event_triggers (workspace_id, type, automation_id);

  CREATE TABLE expectations (
    automation_id INTEGER PRIMARY KEY REFERENCES automations ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL,
    every_ms INTEGER NOT NULL,
    since INTEGER NOT NULL,
    due_at INTEGER
  ) STRICT;
  CREATE INDEX expectations_due ON expectations (due_at) WHERE due_at IS NOT NULL;

  -- Each row has the running total of an automation's actions before and after it, so a window needs no sum.
  CREATE TABLE action_starts (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    total_before INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    total_after INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (automation_id, total_before)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE bulk_jobs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    workspace_id INTEGER NOT NULL,
    finished_at INTEGER,
    job TEXT NOT NULL
  ) STRICT;
  CREATE INDEX bulk_jobs_of_workspace ON bulk_jobs (workspace_id);
  CREATE INDEX bulk_jobs_finished ON bulk_jobs (finished_at);

  CREATE TABLE sources (
    seq INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    token TEXT NOT NULL UNIQUE,
    definition TEXT NOT NULL,
    last_refusal TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    UNIQUE (workspace_id, name)
  ) STRICT;
  CREATE INDEX sources_of_workspace ON sources (workspace_id);
`;
