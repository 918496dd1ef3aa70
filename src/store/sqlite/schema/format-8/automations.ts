// A draft can now outlast a publishing, and so records the version that its edits began from. It is one of the
// automation's saved revisions. Who saved or published before this format is not known.
export const DRAFTS = `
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
