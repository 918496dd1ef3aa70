export const KEY_DATES = `
  ALTER TABLE api_keys ADD COLUMN expires_at INTEGER;
  ALTER TABLE api_keys ADD COLUMN last_used_at INTEGER;
`;

// See store/identities.ts. A member's `role` is now the higher of their own and that of their groups.
export const SINGLE_SIGN_ON = `
  CREATE TABLE identities (
    person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    group_names TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX identities_named ON identities (issuer, subject);

  CREATE TABLE group_roles (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    role TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX group_roles_named ON group_roles (name, workspace_id);

  ALTER TABLE members ADD COLUMN own_role TEXT;
  ALTER TABLE members ADD COLUMN group_name TEXT;
  UPDATE members SET own_role = role;
  ALTER TABLE sessions ADD COLUMN method TEXT NOT NULL DEFAULT 'password';
`;
