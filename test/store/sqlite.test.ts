import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { logEntry } from "../../src/engine/schedules/tick-log.ts";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import { scratchFolder } from "../support/folder.ts";
import { at, CALL, manual, NOTE, pause, startRig } from "../support/rig.ts";

const AUTOMATION = { id: 1, workspaceId: 1 };
const tick = (at) => logEntry({ key: null, at, outcome: "started", decidedAt: at });

function open(path = join(scratchFolder(), "belfry.db")) {
  const store = new SqliteStore(path);
  onTestFinished(() => store.close());
  return store;
}

describe("opening", () => {
  it("sets up durable commits", () => {
    const { database } = open().writer;
    expect(["journal_mode", "synchronous"].map((name) => database.pragma(name, { simple: true }))).toEqual(["wal", 2]);
  });

  it("is refused while another store has the file, and works once that is closed", async () => {
    const path = join(scratchFolder(), "belfry.db");
    const first = open(path);
    await first.write(({ ticks }) => ticks.add([{ automation: AUTOMATION, tick: tick(5) }]));
    expect(() => open(path)).toThrow(/Another Belfry server/);
    await first.close();
    expect(await open(path).read.ticks.has({ automationId: 1, key: null }, 5)).toBe(true);
  });

  it("leaves a newer release's database untouched", () => {
    const path = join(scratchFolder(), "belfry.db");
    new Database(path).exec("PRAGMA user_version = 999").close();
    const before = readFileSync(path);
    expect(() => open(path)).toThrow(/newer Belfry/);
    expect(readFileSync(path)).toEqual(before);
  });

  it("names a file that is no database", () => {
    const path = join(scratchFolder(), "belfry.db");
    writeFileSync(path, "Some notes. ".repeat(100));
    expect(() => open(path)).toThrow(`Cannot open ${path}: file is not a database.`);
  });
});

it("a full disk acknowledges only what it stores, and work resumes once there is room", async () => {
  const rig = await startRig();
  await rig.publish(manual([pause("10s"), CALL]));
  const { database } = rig.store.writer;
  database.pragma(`max_page_count = ${database.pragma("page_count", { simple: true }) + 20}`);
  const answers = [];
  for (let count = 0; count < 12; count++) {
    answers.push(await rig.request("POST", "/v1/automations/job/runs", { data: `${count}`.padEnd(10_000) }));
  }
  const accepted = answers.filter(({ status }) => status === 202).map(({ body }) => body.id);
  expect(accepted.length).toBeGreaterThan(0);
  expect(answers.at(-1)).toMatchObject({
    status: 503,
    headers: { "retry-after": "1" },
    body: { code: "store_unavailable" },
  });
  expect((await rig.request("GET", "/readyz")).status).toBe(503);
  expect((await rig.runs()).map(({ id }) => id).reverse()).toEqual(accepted);

  database.pragma("max_page_count = 1000000");
  expect((await rig.request("GET", "/readyz")).status).toBe(200);
  await rig.runFor("11s");
  expect(await rig.totals()).toMatchObject({ succeeded: accepted.length, waiting: 0 });
});

it("tries an interrupted action again at once, since no other node can hold it", async () => {
  const rig = await startRig();
  rig.onSend = () => {};
  await rig.publish(manual([CALL]));
  await rig.start();
  await rig.restartAt(at("08:00:31"));
  expect(rig.sent).toHaveLength(2);
});

it("reuses the space of pruned runs", async () => {
  const rig = await startRig({ retention: "1h" });
  await rig.publish(manual([NOTE]));
  const pages = [];
  for (const time of ["10:00", "12:00"]) {
    await Promise.all(Array.from({ length: 200 }, () => rig.start({ data: "x".repeat(5000) })));
    pages.push(rig.store.writer.database.pragma("page_count", { simple: true }));
    await rig.skipTo(at(time));
  }
  expect(pages[1]).toBeLessThan(pages[0] * 1.05);
});
