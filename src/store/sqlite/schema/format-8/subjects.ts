// A kept post has a subject if all of its events have the same.
export const SUBJECTS = `
  ALTER TABLE runs ADD COLUMN subject TEXT;
  CREATE INDEX runs_of_subject ON runs (workspace_id, subject, status) WHERE subject IS NOT NULL;
  ALTER TABLE events ADD COLUMN subject TEXT;
  CREATE INDEX events_of_subject ON events (workspace_id, subject) WHERE subject IS NOT NULL;
  ALTER TABLE schedules ADD COLUMN subject TEXT;
  CREATE INDEX schedules_of_subject ON schedules (workspace_id, subject) WHERE subject IS NOT NULL;
  ALTER TABLE source_posts ADD COLUMN subject TEXT;
`;

// See store/erasure.ts.
export const ERASURE = `
  CREATE TABLE erased_ids (
    digest TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    erased_at INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX erased_ids_by_age ON erased_ids (erased_at);
  CREATE TABLE erasure_holders (
    run_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    is_parent INTEGER NOT NULL,
    PRIMARY KEY (run_id, digest)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX erasure_holders_of_subject ON erasure_holders (digest);
  ALTER TABLE requests ADD COLUMN workspace_id INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE workspaces ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX workspaces_deleted ON workspaces (id) WHERE is_deleted = 1;
`;
