export const REQUESTS = `
  CREATE TABLE requests (
    key_hash TEXT PRIMARY KEY,
    attempt TEXT NOT NULL,
    sealed_fingerprint TEXT NOT NULL,
    sealed_answer TEXT,
    expires_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX requests_expiring ON requests (expires_at);
`;

// On PostgreSQL, each batch that is open adds to counters of its own. Here the writer is always 0.
export const COUNTERS = `
  ALTER TABLE run_counts RENAME TO former_counts;
  CREATE TABLE run_counts (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    status TEXT NOT NULL,
    step TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    count INTEGER NOT NULL,
    writer INTEGER NOT NULL,
    PRIMARY KEY (automation_id, status, step, writer)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO run_counts SELECT *, 0 FROM former_counts;
  DROP TABLE former_counts;

  ALTER TABLE run_buckets RENAME TO former_buckets;
  CREATE TABLE run_buckets (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    at INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    started INTEGER NOT NULL,
    ticks INTEGER NOT NULL,
    lateness_sum_ms REAL NOT NULL,
    lateness_max_ms INTEGER NOT NULL,
    succeeded INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    cancelled INTEGER NOT NULL,
    expired INTEGER NOT NULL,
    duration_sum_ms REAL NOT NULL,
    duration_max_ms INTEGER NOT NULL,
    writer INTEGER NOT NULL,
    PRIMARY KEY (automation_id, at, writer)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO run_buckets SELECT *, 0 FROM former_buckets;
  DROP TABLE former_buckets;
  CREATE INDEX run_buckets_by_age ON run_buckets (at);
`;

// Automations take turns with their due runs. By `runs_due` alone, each would have to step over all the others'.
export const TURNS = `
  CREATE INDEX runs_due_of_automation ON runs (automation_id, due_at) WHERE due_at IS NOT NULL;
`;
