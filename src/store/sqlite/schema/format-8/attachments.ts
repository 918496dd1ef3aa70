// See store/attachments.ts. A row is an invitation or a file. The content comes last, so the rest is read without it.
export const ATTACHMENTS = `
  CREATE TABLE attachments (
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    place INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    size INTEGER NOT NULL,
    uid TEXT,
    made_at INTEGER,
    sequence INTEGER,
    type TEXT,
    base64 TEXT,
    PRIMARY KEY (run_id, position, place)
  ) STRICT;
  CREATE INDEX attachments_of_uid ON attachments (workspace_id, uid, sequence) WHERE uid IS NOT NULL;
`;
