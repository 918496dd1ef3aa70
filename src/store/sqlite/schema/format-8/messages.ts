// See store/links.ts.
export const LINKS = `
  CREATE TABLE run_links (
    token_hash TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    run_id TEXT NOT NULL,
    step TEXT NOT NULL,
    language TEXT,
    expires_at INTEGER NOT NULL,
    answer TEXT,
    link TEXT NOT NULL
  ) STRICT;
  CREATE INDEX run_links_of_run ON run_links (run_id, step);
`;

// See store/recipients.ts.
export const TOPICS = `
  CREATE TABLE topic_recipients (
    id TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    topic TEXT NOT NULL,
    address TEXT,
    subject TEXT,
    language TEXT,
    opted_out_at INTEGER,
    sent TEXT NOT NULL
  ) STRICT;
  CREATE INDEX topic_recipients_by_address ON topic_recipients (workspace_id, address, topic);
  CREATE INDEX topic_recipients_of_subject ON topic_recipients (workspace_id, subject) WHERE subject IS NOT NULL;
  CREATE INDEX topic_recipients_opted_out ON topic_recipients (workspace_id, topic, opted_out_at, id) WHERE opted_out_at IS NOT NULL;
`;
