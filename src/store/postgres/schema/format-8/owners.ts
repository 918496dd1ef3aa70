export const OWNERS = `
  ALTER TABLE automations ADD COLUMN owner TEXT COLLATE "C";
  ALTER TABLE automations ADD COLUMN retired_from TEXT COLLATE "C";
`;
