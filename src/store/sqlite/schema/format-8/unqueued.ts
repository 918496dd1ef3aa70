// A test or the fetch of an attachment, while it is in flight. It counts toward its connection's concurrency.
export const UNQUEUED_REQUESTS = `
  CREATE TABLE unqueued_requests (
    id TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    connection TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, connection, id)
  ) STRICT;
`;
