// Each count of runs for a bulk job begins a new epoch of its workspace, and a run records the epochs in which it last
// changed and was last retried. A job that is under way at the upgrade counts as made then.
export const BULK_JOBS = `
  ALTER TABLE workspaces ADD COLUMN epoch INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE runs ADD COLUMN changed_epoch INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE runs ADD COLUMN retried_epoch INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE bulk_jobs ADD COLUMN epoch INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE bulk_jobs ADD COLUMN idempotency_key TEXT;
  CREATE UNIQUE INDEX bulk_jobs_idempotent ON bulk_jobs (workspace_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
`;

// The indexes with `seq / 2048` are in blocks of rows, for the reasons in sql/blocks.ts. SQL's upper() knows only
// ASCII, so `upper_key` has a key's capitals where they differ from what that gives.
export const SEARCH = `
  ALTER TABLE runs ADD COLUMN upper_key TEXT;
  CREATE INDEX runs_by_id_end ON runs (workspace_id, (seq / 2048), substr(id, length(id) - 5));
  CREATE INDEX runs_by_key_start ON runs (workspace_id, (seq / 2048), coalesce(upper_key, upper(key)), automation_id)
    WHERE key IS NOT NULL;
  DROP INDEX runs_of_key;
  CREATE INDEX runs_of_key ON runs (workspace_id, key, status) WHERE key IS NOT NULL;
  CREATE INDEX runs_by_period ON runs (workspace_id, (seq / 2048), accepted_at);
  CREATE INDEX events_by_period ON events (workspace_id, (seq / 2048), accepted_at);
`;

// Failed sign-ins are counted here, so that all nodes share the count.
export const FAILED_ATTEMPTS = `
  CREATE TABLE failed_attempts (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    network TEXT NOT NULL,
    email TEXT,
    expires_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX failed_attempts_by_network ON failed_attempts (network, expires_at);
  CREATE INDEX failed_attempts_by_email ON failed_attempts (email, expires_at);
  CREATE INDEX failed_attempts_by_expiry ON failed_attempts (expires_at);
`;

// Queued runs stand in line by the connection that their step sends through. Runs that are stored already start in
// the line for no connection, from where the claimer moves them: PostgreSQL cannot read every run's progress as JSON.
export const QUEUES = `
  ALTER TABLE runs ADD COLUMN connection TEXT NOT NULL DEFAULT '';
  CREATE INDEX runs_queued ON runs (automation_id, connection) WHERE status = 'queued';
  CREATE INDEX runs_sending ON runs (workspace_id, connection) WHERE lease_until IS NOT NULL AND connection <> '';
`;

// As `action_starts`, for the rates of connections. A hold is from a Retry-After.
export const CONNECTIONS = `
  CREATE TABLE connection_starts (
    connection TEXT NOT NULL,
    total_before INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    total_after INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (connection, total_before)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE connection_holds (
    connection TEXT PRIMARY KEY,
    at INTEGER NOT NULL,
    until INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
`;

// See sql/large-values.ts. Runs that are stored already keep their values in their own rows.
export const LARGE_VALUES = `
  CREATE TABLE large_values (
    digest TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    value TEXT NOT NULL
  ) STRICT;
  CREATE TABLE large_value_uses (
    run_id TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES large_values,
    PRIMARY KEY (run_id, digest)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX large_value_uses_of_value ON large_value_uses (digest);
`;

// See store/calls.ts. A list's parts hold the items of pages, or those that a call starts.
export const CALLS = `
  CREATE TABLE list_parts (
    run_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    first INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    event_seq INTEGER,
    items TEXT NOT NULL,
    PRIMARY KEY (run_id, position, first)
  ) STRICT;
  CREATE INDEX list_parts_of_event ON list_parts (event_seq) WHERE event_seq IS NOT NULL;
  CREATE TABLE calls (
    run_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    is_due INTEGER NOT NULL,
    is_stopping INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX calls_due ON calls (run_id, position) WHERE is_due = 1;
  CREATE TABLE call_outcomes (
    run_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    item INTEGER NOT NULL,
    child_id TEXT,
    kind TEXT NOT NULL,
    size INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (run_id, position, item)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE call_notices (
    seq INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    item INTEGER NOT NULL,
    child_id TEXT NOT NULL,
    outcome TEXT NOT NULL
  ) STRICT;
  CREATE INDEX call_notices_of_call ON call_notices (run_id, position);
`;
