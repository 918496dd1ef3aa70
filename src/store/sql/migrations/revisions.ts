// A run that is still in memory need not be read again while its revision is the stored one.
export const REVISIONS_SCHEMA = `
  ALTER TABLE runs ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
`;
