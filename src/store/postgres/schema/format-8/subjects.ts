export const SUBJECTS = `
  ALTER TABLE runs ADD COLUMN subject TEXT COLLATE "C";
  CREATE INDEX runs_of_subject ON runs (workspace_id, subject, status, seq) WHERE subject IS NOT NULL;
  ALTER TABLE events ADD COLUMN subject TEXT COLLATE "C";
  CREATE INDEX events_of_subject ON events (workspace_id, subject, seq) WHERE subject IS NOT NULL;
  ALTER TABLE schedules ADD COLUMN subject TEXT COLLATE "C";
  CREATE INDEX schedules_of_subject ON schedules (workspace_id, subject, seq) WHERE subject IS NOT NULL;
  ALTER TABLE source_posts ADD COLUMN subject TEXT COLLATE "C";
`;
