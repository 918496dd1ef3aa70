// Each count of runs for a bulk job begins a new epoch of its workspace, and a run records the epochs in which it last
// changed and was last retried. A job that is under way at the upgrade counts as made then.
const BULK_JOBS = `
  ALTER TABLE workspaces ADD COLUMN epoch INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE runs ADD COLUMN changed_epoch INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE runs ADD COLUMN retried_epoch INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE bulk_jobs ADD COLUMN epoch INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE bulk_jobs ADD COLUMN idempotency_key TEXT;
  CREATE UNIQUE INDEX bulk_jobs_idempotent ON bulk_jobs (workspace_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
`;

// A draft can now outlast a publishing, and so records the version that its edits began from. It is one of the
// automation's saved revisions. Who saved or published before this format is not known.
const DRAFTS = `
  ALTER TABLE automations ADD COLUMN draft_base INTEGER;
  UPDATE automations SET draft_base = version;

  CREATE TABLE revisions (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    saved_at INTEGER NOT NULL,
    saved_by TEXT,
    is_set_aside INTEGER NOT NULL DEFAULT 0,
    definition TEXT NOT NULL,
    yaml TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (automation_id, revision)
  ) STRICT;
  INSERT INTO revisions (automation_id, revision, workspace_id, saved_at, definition)
    SELECT id, 1, drafts.workspace_id, updated_at, definition FROM drafts JOIN automations ON id = automation_id;
  DROP TABLE drafts;
  ALTER TABLE automations ADD COLUMN draft_revision INTEGER NOT NULL DEFAULT 1;

  ALTER TABLE versions ADD COLUMN published_by TEXT;
  ALTER TABLE versions ADD COLUMN yaml TEXT NOT NULL DEFAULT '';
`;

// The indexes with `seq / 2048` are in blocks of rows, for the reasons in sql/blocks.ts. SQL's upper() knows only
// ASCII, so `upper_key` has a key's capitals where they differ from what that gives.
const SEARCH = `
  ALTER TABLE runs ADD COLUMN upper_key TEXT;
  CREATE INDEX runs_by_id_end ON runs (workspace_id, (seq / 2048), substr(id, length(id) - 5));
  CREATE INDEX runs_by_key_start ON runs (workspace_id, (seq / 2048), coalesce(upper_key, upper(key)), automation_id)
    WHERE key IS NOT NULL;
  DROP INDEX runs_of_key;
  CREATE INDEX runs_of_key ON runs (workspace_id, key, status) WHERE key IS NOT NULL;
  CREATE INDEX runs_by_period ON runs (workspace_id, (seq / 2048), accepted_at);
  CREATE INDEX events_by_period ON events (workspace_id, (seq / 2048), accepted_at);
`;

// It reads format 7's table of listeners, and so comes before LISTENERS.
const LISTENING = `
  UPDATE runs SET status = 'listening' WHERE status = 'waiting' AND id IN (SELECT run_id FROM listeners WHERE purpose = 'wake');
`;

const OCCURRENCE = `
  ALTER TABLE events ADD COLUMN occurred_at INTEGER;
  CREATE INDEX events_by_occurrence ON events (workspace_id, key, occurred_at) WHERE key IS NOT NULL AND occurred_at IS NOT NULL;
`;

const LISTENERS = `
  CREATE TABLE run_listeners (
    workspace_id INTEGER NOT NULL,
    type TEXT NOT NULL,
    key TEXT NOT NULL,
    automation_id INTEGER NOT NULL,
    after_seq INTEGER NOT NULL,
    run_id TEXT NOT NULL,
    PRIMARY KEY (workspace_id, type, key, automation_id, after_seq, run_id)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO run_listeners
    SELECT DISTINCT listeners.workspace_id, type, listeners.key,
      CASE WHEN purpose = 'keep' THEN 0 ELSE automation_id END, after_seq, run_id
    FROM listeners JOIN runs ON runs.id = run_id;
  DROP TABLE listeners;
`;

// In format 7 an event had one cursor for all automations. In its last phase, that was {"phase":"start","after":ID}.
const DELIVERIES = `
  CREATE TABLE deliveries (
    automation_id INTEGER NOT NULL REFERENCES automations ON DELETE CASCADE,
    key TEXT NOT NULL,
    seq INTEGER NOT NULL,
    kind TEXT NOT NULL,
    run_id TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    up_to INTEGER NOT NULL,
    version INTEGER,
    is_paused INTEGER NOT NULL,
    resume_after TEXT,
    PRIMARY KEY (automation_id, key, seq, kind, run_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX deliveries_by_age ON deliveries (automation_id, seq);
  CREATE INDEX deliveries_of_event ON deliveries (seq);

  INSERT INTO deliveries
    SELECT automation_id, '', events.seq, 'start', '', events.workspace_id, accepted_at, events.seq, NULL,
      CASE WHEN state = 'paused' THEN 1 ELSE 0 END, NULL
    FROM events
    JOIN event_triggers ON event_triggers.workspace_id = events.workspace_id AND event_triggers.type = events.type
    JOIN automations ON automations.id = automation_id
    WHERE delivery IS NOT NULL AND automation_id >
      CASE WHEN delivery LIKE '{"phase":"start"%' THEN CAST(replace(substr(delivery, 26), '}', '') AS INTEGER) ELSE 0 END;
  INSERT INTO deliveries
    SELECT automation_id, key, seq, 'runs', '', workspace_id, accepted_at, seq, NULL, 0, NULL
    FROM events JOIN (SELECT DISTINCT workspace_id, type, key, automation_id FROM run_listeners) AS listening
    USING (workspace_id, type, key)
    WHERE delivery IS NOT NULL AND key IS NOT NULL AND delivery NOT LIKE '{"phase":"start"%';

  DROP INDEX events_undelivered;
  DROP INDEX events_undelivered_of_key;
  ALTER TABLE events DROP COLUMN delivery;
`;

// Failed sign-ins are counted here, so that all nodes share the count.
const FAILED_ATTEMPTS = `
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
const QUEUES = `
  ALTER TABLE runs ADD COLUMN connection TEXT NOT NULL DEFAULT '';
  CREATE INDEX runs_queued ON runs (automation_id, connection) WHERE status = 'queued';
  CREATE INDEX runs_sending ON runs (workspace_id, connection) WHERE lease_until IS NOT NULL AND connection <> '';
`;

// As `action_starts`, for the rates of connections. A hold is from a Retry-After.
const CONNECTIONS = `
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

const REQUESTS = `
  CREATE TABLE requests (
    key_hash TEXT PRIMARY KEY,
    attempt TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    sealed_answer TEXT,
    expires_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX requests_expiring ON requests (expires_at);
`;

// One effect counts all runs of an automation that reject an event for one reason. Other effects have no count.
const REJECTIONS = `
  ALTER TABLE event_effects ADD COLUMN run_count INTEGER;
  CREATE UNIQUE INDEX event_effects_counted ON event_effects (seq, automation_id, outcome) WHERE run_count IS NOT NULL;
`;

// On PostgreSQL, each batch that is open adds to counters of its own. Here the writer is always 0.
const COUNTERS = `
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
const TURNS = `
  CREATE INDEX runs_due_of_automation ON runs (automation_id, due_at) WHERE due_at IS NOT NULL;
`;

// See sql/large-values.ts. Runs that are stored already keep their values in their own rows.
const LARGE_VALUES = `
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

// See sql/ticks.ts for `entry`. The key is empty for an automation's own schedule.
const TICKS = `
  ALTER TABLE ticks RENAME TO former_ticks;
  CREATE TABLE ticks (
    automation_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    run_id TEXT,
    blocked_by TEXT,
    until INTEGER,
    decided_at INTEGER NOT NULL,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL,
    reason TEXT,
    actor TEXT,
    PRIMARY KEY (automation_id, key, at, entry)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO ticks SELECT *, '', 0, NULL, NULL FROM former_ticks;
  DROP TABLE former_ticks;
  CREATE INDEX ticks_decided ON ticks (decided_at);
  CREATE INDEX ticks_by_time ON ticks (automation_id, at, key, entry);
`;

// A paused schedule has no revision. `calendars` has the names in its own fields, between blanks.
const SCHEDULES = `
  ALTER TABLE automations ADD COLUMN keyed TEXT;
  ALTER TABLE automations ADD COLUMN keyed_revision INTEGER;
  CREATE INDEX automations_keyed ON automations (id) WHERE keyed_revision IS NOT NULL;

  CREATE TABLE schedules (
    seq INTEGER PRIMARY KEY,
    automation_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    revision INTEGER,
    signature TEXT NOT NULL,
    plan TEXT,
    due_at INTEGER,
    gap_at INTEGER,
    planned_from INTEGER,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    calendars TEXT,
    fields TEXT NOT NULL,
    data TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX schedules_by_key ON schedules (automation_id, key);
  CREATE INDEX schedules_by_due_at ON schedules (automation_id, due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX schedules_by_gap_at ON schedules (automation_id, gap_at) WHERE gap_at IS NOT NULL;
  CREATE INDEX schedules_by_revision ON schedules (automation_id, revision) WHERE revision IS NOT NULL;
  CREATE INDEX schedules_by_planned_from ON schedules (automation_id, planned_from) WHERE planned_from IS NOT NULL;
  CREATE INDEX schedules_by_calendars ON schedules (automation_id, calendars) WHERE calendars IS NOT NULL;
`;

// `redoes` is the occurrence that a run by hand stands for.
const BACKFILLS = `
  ALTER TABLE runs ADD COLUMN parent_id TEXT;
  CREATE INDEX runs_of_parent ON runs (parent_id, status) WHERE parent_id IS NOT NULL;
  ALTER TABLE runs ADD COLUMN redoes INTEGER;
  UPDATE runs SET redoes = trigger ->> 'scheduledAt'
    WHERE trigger LIKE '{"type":"manual"%' AND trigger NOT LIKE '%"scheduledAt":' || accepted_at || '}';
  CREATE INDEX runs_redoing ON runs (automation_id, redoes) WHERE redoes IS NOT NULL;

  CREATE TABLE backfills (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    automation_id INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    finished_at INTEGER,
    job TEXT NOT NULL
  ) STRICT;
  CREATE INDEX backfills_of_automation ON backfills (automation_id);
  CREATE INDEX backfills_finished ON backfills (finished_at);
  CREATE TABLE backfill_occurrences (
    backfill_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (backfill_id, at)
  ) STRICT, WITHOUT ROWID;
`;

const UPCOMING = `
  CREATE INDEX runs_expiring ON runs (automation_id, deadline) WHERE due_at = deadline;
`;

// See store/posts.ts. The large column comes last, so that a list does not read through it.
const SOURCE_POSTS = `
  CREATE TABLE source_posts (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    workspace_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    is_refused INTEGER NOT NULL,
    stored_bytes INTEGER NOT NULL,
    summary TEXT NOT NULL,
    sealed TEXT NOT NULL
  ) STRICT;
  CREATE INDEX source_posts_of_source ON source_posts (workspace_id, source);
  CREATE INDEX source_posts_by_age ON source_posts (received_at);
`;

// See store/calls.ts. A list's parts hold the items of pages, or those that a call starts.
const CALLS = `
  CREATE TABLE list_parts (
    run_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    first INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    items TEXT NOT NULL,
    PRIMARY KEY (run_id, position, first)
  ) STRICT;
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

export const FORMAT_8 = [
  BULK_JOBS,
  DRAFTS,
  LISTENING,
  SEARCH,
  OCCURRENCE,
  LISTENERS,
  DELIVERIES,
  REJECTIONS,
  COUNTERS,
  TURNS,
  FAILED_ATTEMPTS,
  QUEUES,
  CONNECTIONS,
  REQUESTS,
  LARGE_VALUES,
  TICKS,
  SCHEDULES,
  BACKFILLS,
  UPCOMING,
  SOURCE_POSTS,
  CALLS,
].join("");
