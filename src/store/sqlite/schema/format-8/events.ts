// It reads format 7's table of listeners, and so comes before LISTENERS.
export const LISTENING = `
  UPDATE runs SET status = 'listening' WHERE status = 'waiting' AND id IN (SELECT run_id FROM listeners WHERE purpose = 'wake');
`;

export const OCCURRENCE = `
  ALTER TABLE events ADD COLUMN occurred_at INTEGER;
  CREATE INDEX events_by_occurrence ON events (workspace_id, key, occurred_at) WHERE key IS NOT NULL AND occurred_at IS NOT NULL;
`;

export const LISTENERS = `
  CREATE TABLE run_listeners (
    workspace_id INTEGER NOT NULL,
    type TEXT NOT NULL,
    key TEXT NOT NULL,
    automation_id INTEGER NOT NULL,
    after_seq INTEGER NOT NULL,
    run_id TEXT NOT NULL,
    PRIMARY KEY (workspace_id, type, key, automation_id, after_seq, run_id)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO run_listeners
    SELECT DISTINCT listeners.workspace_id, type, listeners.key,
      CASE WHEN purpose = 'keep' THEN 0 ELSE automation_id END, after_seq, run_id
    FROM listeners JOIN runs ON runs.id = run_id;
  DROP TABLE listeners;
`;

// In format 7 an event had one cursor for all automations. In its last phase, that was {"phase":"start","after":ID}.
export const DELIVERIES = `
  CREATE TABLE deliveries (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    key TEXT NOT NULL,
    seq INTEGER NOT NULL,
    kind TEXT NOT NULL,
    run_id TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    up_to INTEGER NOT NULL,
    version INTEGER,
    is_paused INTEGER NOT NULL,
    resume_after TEXT,
    PRIMARY KEY (automation_id, key, seq, kind, run_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX deliveries_by_age ON deliveries (automation_id, seq);
  CREATE INDEX deliveries_paused ON deliveries (automation_id, seq) WHERE is_paused = 1;
  CREATE INDEX deliveries_of_event ON deliveries (seq);

  INSERT INTO deliveries
    SELECT automation_id, '', events.seq, 'start', '', events.workspace_id, accepted_at, events.seq, NULL,
      CASE WHEN state = 'paused' THEN 1 ELSE 0 END, NULL
    FROM events
    JOIN event_triggers ON event_triggers.workspace_id = events.workspace_id AND event_triggers.type = events.type
    JOIN automations ON automations.id = automation_id
    WHERE delivery IS NOT NULL AND automation_id >
      CASE WHEN delivery LIKE '{"phase":"start"%' THEN CAST(replace(substr(delivery, 26), '}', '') AS INTEGER) ELSE 0 END;
  INSERT INTO deliveries
    SELECT automation_id, key, seq, 'runs', '', workspace_id, accepted_at, seq, NULL, 0, NULL
    FROM events JOIN (SELECT DISTINCT workspace_id, type, key, automation_id FROM run_listeners) AS listening
    USING (workspace_id, type, key)
    WHERE delivery IS NOT NULL AND key IS NOT NULL AND delivery NOT LIKE '{"phase":"start"%';

  DROP INDEX events_undelivered;
  DROP INDEX events_undelivered_of_key;
  ALTER TABLE events DROP COLUMN delivery;
`;

// One effect counts all runs of an automation that reject an event for one reason. Other effects have no count.
export const REJECTIONS = `
  ALTER TABLE event_effects ADD COLUMN run_count INTEGER;
  CREATE UNIQUE INDEX event_effects_counted ON event_effects (seq, automation_id, outcome) WHERE run_count IS NOT NULL;
`;

// See store/posts.ts. The large column comes last, so that a list does not read through it.
export const SOURCE_POSTS = `
  CREATE TABLE source_posts (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    workspace_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    is_refused INTEGER NOT NULL,
    stored_bytes INTEGER NOT NULL,
    summary TEXT NOT NULL,
    sealed TEXT NOT NULL
  ) STRICT;
  CREATE INDEX source_posts_of_source ON source_posts (workspace_id, source);
  CREATE INDEX source_posts_by_age ON source_posts (received_at);
`;
