// Who deploys an automation from files, and for a retired one the state that it had.
export const OWNERS = `
  ALTER TABLE automations ADD COLUMN owner TEXT;
  ALTER TABLE automations ADD COLUMN retired_from TEXT;
`;
