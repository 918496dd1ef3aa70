export const SUBJECTS = `
  ALTER TABLE runs ADD COLUMN subject TEXT COLLATE "C";
  CREATE INDEX runs_of_subject ON runs (workspace_id, subject, status, seq) WHERE subject IS NOT NULL;
  ALTER TABLE events ADD COLUMN subject TEXT COLLATE "C";
  CREATE INDEX events_of_subject ON events (workspace_id, subject, seq) WHERE subject IS NOT NULL;
  ALTER TABLE schedules ADD COLUMN subject TEXT COLLATE "C";
  CREATE INDEX schedules_of_subject ON schedules (workspace_id, subject, seq) WHERE subject IS NOT NULL;
  ALTER TABLE source_posts ADD COLUMN subject TEXT COLLATE "C";
`;

export const ERASURE = `
  CREATE TABLE erased_ids (
    digest TEXT COLLATE "C" PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    erased_at BIGINT NOT NULL
  );
  CREATE INDEX erased_ids_by_age ON erased_ids (erased_at);
  CREATE TABLE erasure_holders (
    run_id TEXT COLLATE "C" NOT NULL,
    digest TEXT COLLATE "C" NOT NULL,
    workspace_id BIGINT NOT NULL,
    is_parent BIGINT NOT NULL,
    PRIMARY KEY (run_id, digest)
  );
  CREATE INDEX erasure_holders_of_subject ON erasure_holders (digest);
  ALTER TABLE requests ADD COLUMN workspace_id BIGINT NOT NULL DEFAULT 0;
  ALTER TABLE workspaces ADD COLUMN is_deleted BIGINT NOT NULL DEFAULT 0;
  CREATE INDEX workspaces_deleted ON workspaces (id) WHERE is_deleted = 1;
`;
