// Dumps of databases that format 5 left behind in a crash. Every later release must finish their runs, so they
// are never written again: a new format adds dumps of its own.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { query } from "./database.ts";
import { Visitor, withKey } from "./people.ts";
import { at } from "./rig.ts";

/** Just after the crash. */
export const STORED_AT = at("08:01:05");
const STORED_KEY = "belfry_a-key-in-the-stored-database";

const dumpOf = (kind) => gunzipSync(readFileSync(new URL(`../fixtures/format-5.${kind}.sql.gz`, import.meta.url)));

export function unpackOnSqlite(path) {
  new Database(path).exec(String(dumpOf("sqlite"))).close();
}

export async function unpackOnPostgres(url) {
  await query(url, String(dumpOf("postgres")));
}

/** The dumps hold a delay, a wait, a run in line behind it, an action in flight, one queued for it, and a schedule. */
export async function expectToFinish(rig) {
  // The lease runs out at 08:01:10, and the run behind it has its turn within a second.
  await rig.runTo(at("08:01:12"));
  const statuses = async (name) => (await rig.runs(`automation=${name}`)).map(({ status }) => status);
  expect(await statuses("export")).toEqual(["succeeded", "succeeded"]);
  expect(await statuses("reminder")).toEqual(["waiting", "queued", "waiting"]);
  expect((await rig.runs("key=late"))[0].wake_at).toBe(at("09:00:30"));

  expect(await rig.send({ type: "paid", key: "soon" })).toEqual(["reminder woke"]);
  expect(await rig.post("/v1/events", { type: "booked", id: "first" })).toMatchObject({ duplicate: true });
  await rig.send({ type: "paid", key: "soon" });
  await rig.send({ type: "paid", key: "late" });
  await rig.skipTo(at("09:00:30"));
  expect(await statuses("reminder")).toEqual(["succeeded", "succeeded", "succeeded"]);
  await rig.skipTo(at("09:01"));
  expect(await statuses("hourly")).toEqual(["succeeded", "succeeded"]);

  const sent = (type) => rig.sent.filter((attempt) => attempt.type === type);
  expect(sent("http").map(({ input }) => input.url)).toEqual(Array(2).fill("https://example.com/export?token=s3cret"));
  expect(sent("email").map(({ means }) => means.connection.credentials.password)).toEqual(Array(3).fill("mail-pass"));
  expect((await new Visitor(rig).signIn("admin@example.com")).body.workspace.role).toBe("admin");
  expect((await withKey(rig, STORED_KEY).get("/v1/automations")).data).toHaveLength(3);
  expect(rig.errors).toEqual([]);
}
