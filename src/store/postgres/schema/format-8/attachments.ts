export const ATTACHMENTS = `
  CREATE TABLE attachments (
    run_id TEXT COLLATE "C" NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    place BIGINT NOT NULL,
    workspace_id BIGINT NOT NULL,
    size BIGINT NOT NULL,
    uid TEXT COLLATE "C",
    made_at BIGINT,
    sequence BIGINT,
    type TEXT COLLATE "C",
    base64 TEXT COLLATE "C",
    PRIMARY KEY (run_id, position, place)
  );
  CREATE INDEX attachments_of_uid ON attachments (workspace_id, uid, sequence) WHERE uid IS NOT NULL;
`;
