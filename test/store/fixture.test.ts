import { it } from "vitest";
import { isOnPostgres, newDatabase } from "../support/database.ts";
import { expectToFinish, STORED_AT, unpackOnPostgres, unpackOnSqlite } from "../support/fixture.ts";
import { startRig } from "../support/rig.ts";

it("opens a database of an earlier release, and finishes its runs", async () => {
  const database = await newDatabase();
  if (isOnPostgres) await unpackOnPostgres(database.url);
  else unpackOnSqlite(database.path);
  await expectToFinish(await startRig({ database, start: STORED_AT }));
});
