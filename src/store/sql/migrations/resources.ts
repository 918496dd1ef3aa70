export const RESOURCES_SCHEMA = `
  CREATE TABLE resources (
    seq INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    plain TEXT NOT NULL,
    sealed TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX resources_named ON resources (workspace_id, kind, name);
  CREATE INDEX resources_listed ON resources (workspace_id, kind);
`;
