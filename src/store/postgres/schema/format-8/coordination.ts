export const REQUESTS = `
  CREATE TABLE requests (
    key_hash TEXT COLLATE "C" PRIMARY KEY,
    attempt TEXT COLLATE "C" NOT NULL,
    sealed_fingerprint TEXT COLLATE "C" NOT NULL,
    sealed_answer TEXT COLLATE "C",
    expires_at BIGINT NOT NULL
  );
  CREATE INDEX requests_expiring ON requests (expires_at);
`;

export const COUNTERS = `
  DROP INDEX run_counts_queued;
  ALTER TABLE run_counts ADD COLUMN writer BIGINT NOT NULL DEFAULT 0,
    DROP CONSTRAINT run_counts_pkey, ADD PRIMARY KEY (automation_id, status, step, writer);
  ALTER TABLE run_buckets ADD COLUMN writer BIGINT NOT NULL DEFAULT 0,
    DROP CONSTRAINT run_buckets_pkey, ADD PRIMARY KEY (automation_id, at, writer);
`;

// Rows that are only there to be locked. See ../../locks.ts.
export const LOCKS = `
  CREATE TABLE locks AS SELECT generate_series(-1024, 65536) AS id;
  ALTER TABLE locks ADD PRIMARY KEY (id);
  ANALYZE locks;
`;

export const TURNS = `
  CREATE INDEX runs_due_of_automation ON runs (automation_id, (due_at + 0), seq) INCLUDE (due_at) WHERE due_at IS NOT NULL;
`;
