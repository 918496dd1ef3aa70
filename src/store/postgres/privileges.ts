// A host such as Supabase grants every new table to roles that anyone on the internet can act as.
// The schema may hold other programs' tables too, so its default privileges stay, and the grants are taken back.
import type pg from "pg";
import { MIGRATIONS } from "./schema/migrations.ts";

/** `default` is what PUBLIC holds, and any role that default privileges name. `all` includes grants made on purpose. */
export type Grants = "default" | "all";

const TABLES = [
  "belfry_format",
  ...Array.from(
    Object.values(MIGRATIONS)
      .join("")
      .matchAll(/(?:CREATE TABLE|RENAME TO) (\w+)/g),
    ([, name]) => name,
  ),
];

// A sequence depends on the table whose column it fills. The grantee 0 is PUBLIC, and the namespace 0 is every schema.
const REVOCATIONS = `
  WITH tables AS (SELECT to_regclass(name)::oid AS id FROM unnest($1::text[]) AS name),
  sequences AS (
    SELECT objid AS id FROM pg_depend
    WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'i' AND refobjid IN (TABLE tables)
  )
  SELECT DISTINCT format(
    'REVOKE ALL ON %s FROM %s CASCADE',
    oid::regclass,
    CASE held.grantee WHEN 0 THEN 'PUBLIC' ELSE held.grantee::regrole::text END
  ) AS statement
  FROM pg_class, aclexplode(relacl) AS held
  WHERE oid IN (TABLE tables UNION TABLE sequences)
    AND held.grantee <> relowner AND pg_get_userbyid(held.grantee) <> current_user
    AND ($2 = 'all' OR held.grantee = 0 OR held.grantee IN (
      SELECT given.grantee FROM pg_default_acl, aclexplode(defaclacl) AS given WHERE defaclnamespace IN (0, relnamespace)
    ))`;

/** The statements that take these grants on Belfry's tables and sequences from other roles. */
export async function revocationsOf(client: pg.PoolClient, grants: Grants): Promise<string[]> {
  return (await client.query(REVOCATIONS, [TABLES, grants])).rows.map(({ statement }) => statement);
}

export async function revoke(client: pg.PoolClient, grants: Grants): Promise<void> {
  await client.query((await revocationsOf(client, grants)).join(";"));
}
