// With the automation in the index, the runs behind another's burst are found without reading the burst's rows.
export const BURSTS_SCHEMA = `
  DROP INDEX runs_due;
  CREATE INDEX runs_due ON runs (due_at, automation_id) WHERE due_at IS NOT NULL;
`;
