export const DRAFTS = `
  ALTER TABLE automations ADD COLUMN draft_base BIGINT;
  UPDATE automations SET draft_base = version;

  CREATE TABLE revisions (
    automation_id BIGINT NOT NULL REFERENCES automations ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    workspace_id BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    saved_by TEXT COLLATE "C",
    is_set_aside BIGINT NOT NULL DEFAULT 0,
    definition TEXT COLLATE "C" NOT NULL,
    yaml TEXT COLLATE "C" NOT NULL DEFAULT '',
    PRIMARY KEY (automation_id, revision)
  );
  INSERT INTO revisions (automation_id, revision, workspace_id, saved_at, definition)
    SELECT id, 1, drafts.workspace_id, updated_at, definition FROM drafts JOIN automations ON id = automation_id;
  DROP TABLE drafts;
  ALTER TABLE automations ADD COLUMN draft_revision BIGINT NOT NULL DEFAULT 1;

  ALTER TABLE versions ADD COLUMN published_by TEXT COLLATE "C";
  ALTER TABLE versions ADD COLUMN yaml TEXT COLLATE "C" NOT NULL DEFAULT '';
`;
