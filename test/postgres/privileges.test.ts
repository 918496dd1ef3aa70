// Belfry shares a schema with another program, on a host that grants every new object to public roles, as Supabase does.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, it } from "vitest";
import { moveToPostgres } from "../../src/server/move.ts";
import { newPostgresDatabase, onPostgres, openStore } from "../support/database.ts";
import { expectToFinish, STORED_AT, unpackOnPostgres, unpackOnSqlite } from "../support/fixture.ts";
import { scratchFolder } from "../support/folder.ts";
import { PASSWORD, query } from "../support/postgres-server.js";
import { startRig } from "../support/rig.ts";

// Asks the server about every object in the schema, so a later migration's table, view or function is covered too.
const WITHIN_REACH = `
  SELECT relname AS name FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND CASE
    WHEN relkind = 'S' THEN has_sequence_privilege($1, oid, 'USAGE, SELECT, UPDATE')
    WHEN relkind <> 'i' THEN has_table_privilege($1, oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER')
  END
  UNION SELECT proname FROM pg_proc
  WHERE pronamespace = current_schema()::regnamespace AND has_function_privilege($1, oid, 'EXECUTE')
  ORDER BY name`;

/** Belfry's role is no superuser here. `scope` says where the default privileges hold. */
async function newHost(scope = (schema) => `IN SCHEMA ${schema}`) {
  const admin = await newPostgresDatabase();
  const [{ schema }] = await query(admin, "SELECT current_schema() AS schema");
  const [owner, reporter, ...others] = ["owner", "reporter", "anon", "authenticated", "Service role"].map(
    (name) => `${name}_${randomUUID().slice(0, 8)}`,
  );
  const granted = others.map((role) => `"${role}"`).join();
  await query(
    admin,
    `CREATE ROLE ${owner} LOGIN PASSWORD '${PASSWORD}';
    ${[reporter, ...others].map((role) => `CREATE ROLE "${role}" BYPASSRLS;`).join("")}
    GRANT ALL ON SCHEMA ${schema} TO ${owner}, ${reporter}, ${granted}`,
  );
  const url = Object.assign(new URL(admin), { username: owner }).href;
  const setDefaults = (change) =>
    query(
      url,
      ["TABLES", "SEQUENCES", "FUNCTIONS"]
        .map((kind) => `ALTER DEFAULT PRIVILEGES ${scope(schema)} ${change(kind)};`)
        .join(""),
    );
  await setDefaults((kind) => `GRANT ALL ON ${kind} TO ${granted}`);
  const reachOf = async (role) => (await query(admin, WITHIN_REACH, [role])).map(({ name }) => name);
  return {
    url,
    schema,
    granted,
    reporter,
    reachOf,
    reach: async () => [...new Set((await Promise.all(others.map(reachOf))).flat())],
    dropDefaults: () => setDefaults((kind) => `REVOKE ALL ON ${kind} FROM ${granted}`),
    asPublic: (sql) => query(admin, `SET ROLE ${others[0]}; ${sql}`),
  };
}

it.each([
  ["one schema", undefined],
  ["every schema", () => ""],
])("keeps a new database from the roles with default privileges in %s, and leaves them the rest", async (_, scope) => {
  const host = await newHost(scope);
  await query(host.url, "CREATE TABLE orders (id BIGINT GENERATED ALWAYS AS IDENTITY)");
  const rig = await startRig({ database: onPostgres(host.url) });
  await rig.post("/v1/keys", { name: "Shop", role: "sender" });
  await query(host.url, "CREATE TABLE customers ()");
  expect(await host.reach()).toEqual(["customers", "orders", "orders_id_seq"]);
  await expect(host.asPublic("DELETE FROM api_keys")).rejects.toThrow("permission denied");
});

it("takes back the grants on an earlier release's tables, even if the default privileges are gone", async () => {
  const host = await newHost();
  await unpackOnPostgres(host.url);
  expect(await host.reach()).toEqual(expect.arrayContaining(["api_keys", "api_keys_seq_seq", "belfry_format"]));
  await host.dropDefaults();
  const rig = await startRig({ database: onPostgres(host.url), start: STORED_AT });
  expect(await host.reach()).toEqual([]);
  await expectToFinish(rig);
});

it("keeps a database that is moved from SQLite from them, before any node starts", async () => {
  const host = await newHost();
  const dataDir = scratchFolder();
  unpackOnSqlite(join(dataDir, "belfry.db"));
  await moveToPostgres(dataDir, host.url, () => {});
  expect(await host.reach()).toEqual([]);
});

it("takes back at each start what a restored dump would give them, and keeps a grant made on purpose", async () => {
  const { url, schema, granted, reporter, reach, reachOf } = await newHost();
  await openStore(onPostgres(url));
  await query(
    url,
    `GRANT ALL ON ALL TABLES IN SCHEMA ${schema} TO ${granted} WITH GRANT OPTION;
    GRANT ALL ON ALL SEQUENCES IN SCHEMA ${schema} TO PUBLIC;
    GRANT SELECT ON runs TO ${reporter}`,
  );
  await Promise.all([openStore(onPostgres(url)), openStore(onPostgres(url))]);
  expect([await reach(), await reachOf(reporter)]).toEqual([[], ["runs"]]);
});
