export const NODES_SCHEMA = `
  CREATE TABLE service_state (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
  ) STRICT;

  CREATE INDEX runs_leased ON runs (automation_id) WHERE lease_until IS NOT NULL;
`;
