// Dumps of databases that the release of format 7 left behind at a kill. Every later release must finish their runs, so
// they are never written again. test/fixtures/writer says what they hold.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { isOnPostgres, newDatabase } from "./database.ts";
import { query } from "./postgres-server.js";
import { at, startRig } from "./rig.ts";

/** Just after the kill. */
export const STORED_AT = at("08:01:05");
/** What the runs of `sync` and `refused` have fetched. */
export const FETCHED_TOKEN = "fetched-token-0123456789";

const KIND = isOnPostgres ? "postgres" : "sqlite";

const read = (name) => String(gunzipSync(readFileSync(new URL(`../fixtures/format-7.${name}.gz`, import.meta.url))));

/** The keys and links that the release gave out, and its `answers` by path. */
export const recorded = () => JSON.parse(read(`${KIND}.json`));

export function unpackOnSqlite(path) {
  new Database(path).exec(read("sqlite.sql")).close();
}

export async function unpackOnPostgres(url) {
  await query(url, read("postgres.sql"));
}

export async function storedDatabase() {
  const database = await newDatabase();
  if (isOnPostgres) await unpackOnPostgres(database.url);
  else unpackOnSqlite(database.path);
  return database;
}

export async function startStoredRig() {
  return startRig({ database: await storedDatabase(), start: STORED_AT });
}

/** Takes every run of format 7 to its end, on a rig that has just started. */
export async function expectToFinish(rig) {
  rig.onSend = (attempt) => attempt.answer(200, {}, { state: "done" });
  // The lease of the action in flight runs out at 08:01:10.
  await rig.runTo(at("08:01:12"));
  // Its first attempt still counts toward the rate of two in ten minutes.
  expect((await statusesOf(rig, "export")).sort()).toEqual(["queued", "queued", "succeeded"]);

  await rig.send({ type: "paid", key: "soon" });
  expect(await rig.send({ type: "cancelled", key: "called-off" })).toEqual(["reminder cancelled"]);
  const order = (type, id) =>
    rig.post("/v1/events", `{"type": "${type}", "key": "${id}", "data": {"id": ${id}}}`, {
      "content-type": "application/json",
    });
  await order("order.shipped", "1234567890123456789");
  await order("order.refunded", "1234567890123456790");
  await rig.runFor("2s");
  await rig.send({ type: "paid", key: "soon" });

  for (const time of ["08:02:10", "08:11:10", "08:21:20", "09:00:30", "09:01", "10:00", "10:02", "11:01", "16:00"]) {
    await rig.skipTo(at(time));
    await rig.runFor("1s");
  }
  for (const instant of ["2027-05-04T08:01:00Z", "2027-05-11T08:02:00Z"]) await rig.skipTo(instant);

  const runs = (await rig.runs()).filter(({ automation }) => !["hourly", "alert"].includes(automation));
  expect(runs.map((run) => `${run.automation} ${run.key} ${run.status}`).sort()).toEqual([
    "brief expired expired",
    "evening null succeeded",
    ...Array(3).fill("export null succeeded"),
    "flaky null succeeded",
    "nap bulk-cancelled cancelled",
    "nap bulk-stopped succeeded",
    "nap bulk-woken succeeded",
    "nap moved succeeded",
    "nap once succeeded",
    "newsletter null succeeded",
    "order 1234567890123456789 succeeded",
    "order 1234567890123456790 cancelled",
    "order null failed",
    "refused again succeeded",
    "refused for-good failed",
    "reminder called-off cancelled",
    "reminder dropped cancelled",
    "reminder late succeeded",
    "reminder paid-early succeeded",
    "reminder paid-last succeeded",
    "reminder soon succeeded",
    "reminder soon succeeded",
    "reminder undelivered succeeded",
    "reminder unpaid succeeded",
    "report null succeeded",
    "retired null succeeded",
    "sync null succeeded",
  ]);
  await expectSent(rig);
  expect(rig.errors).toEqual([]);
}

export async function statusesOf(rig, name) {
  return (await rig.runs(`automation=${name}`)).map(({ status }) => status).reverse();
}

/** Nothing that had finished is sent again, and each retry is what its first attempt was. */
async function expectSent(rig) {
  const sent = (type) => rig.sent.filter((attempt) => attempt.type === type);
  const request = ({ input: { url, headers } }) =>
    `${url.replace(/.*:\d+/, "")} ${new Headers(headers).get("authorization") ?? ""}`.trim();
  expect(sent("http").map(request).sort()).toEqual([
    "/busy",
    `/busy Bearer ${FETCHED_TOKEN}`,
    ...Array(3).fill("/export?token=s3cret"),
    "/orders/1234567890123456789",
    `/refuse Bearer ${FETCHED_TOKEN}`,
    "/report",
  ]);
  expect(sent("http").flatMap(({ options }) => options?.signingSecret ?? [])).toEqual(
    Array(3).fill("whsec_c2lnbmluZy1rZXk="),
  );

  const [news, ...reminders] = sent("email");
  const [newsletter] = await rig.runs("automation=newsletter");
  expect(news).toMatchObject({
    input: { message_id: `<${newsletter.id}.mail@belfry.local>`, date: at("08:01") },
    options: { reached: [0], connection: { credentials: { password: "mail-pass" } } },
  });
  expect(reminders.map(({ input }) => `${input.to}: ${input.subject}`).sort()).toEqual([
    "late@example.com: First version",
    "undelivered@example.com: Second version",
    "unpaid@example.com: First version",
  ]);
  expect(sent("sms")).toMatchObject([
    { at: at("16:00"), options: { connection: { credentials: { password: "text-pass" } } } },
  ]);
}
