// A test that is in flight through a connection. It counts toward the connection's concurrency as a run's attempt does.
export const CONNECTION_TRIALS = `
  CREATE TABLE connection_trials (
    id TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    connection TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, connection, id)
  ) STRICT;
`;
