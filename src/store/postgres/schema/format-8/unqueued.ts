export const UNQUEUED_REQUESTS = `
  CREATE TABLE unqueued_requests (
    id TEXT COLLATE "C" NOT NULL,
    workspace_id BIGINT NOT NULL,
    connection TEXT COLLATE "C" NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, connection, id)
  );
`;
