export const LINKS = `
  CREATE TABLE run_links (
    token_hash TEXT COLLATE "C" PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    run_id TEXT COLLATE "C" NOT NULL,
    step TEXT COLLATE "C" NOT NULL,
    language TEXT COLLATE "C",
    expires_at BIGINT NOT NULL,
    answer TEXT COLLATE "C",
    link TEXT COLLATE "C" NOT NULL
  );
  CREATE INDEX run_links_of_run ON run_links (run_id, step);
`;

export const TOPICS = `
  CREATE TABLE topic_recipients (
    id TEXT COLLATE "C" PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    topic TEXT COLLATE "C" NOT NULL,
    address TEXT COLLATE "C",
    subject TEXT COLLATE "C",
    language TEXT COLLATE "C",
    opted_out_at BIGINT,
    sent TEXT COLLATE "C" NOT NULL
  );
  CREATE INDEX topic_recipients_by_address ON topic_recipients (workspace_id, address, topic);
  CREATE INDEX topic_recipients_of_subject ON topic_recipients (workspace_id, subject) WHERE subject IS NOT NULL;
  CREATE INDEX topic_recipients_opted_out ON topic_recipients (workspace_id, topic, opted_out_at, id) WHERE opted_out_at IS NOT NULL;
`;
