import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import { scratchFolder } from "../support/folder.ts";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const AUTOMATION = { id: 1, workspaceId: 1 };
const tick = (instant) => ({
  at: instant,
  outcome: "started",
  runId: null,
  blockedBy: null,
  until: null,
  decidedAt: instant,
});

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
    await first.write(({ ticks }) => ticks.add(AUTOMATION, tick(5)));
    expect(() => open(path)).toThrow(/Another Belfry server/);
    await first.close();
    expect(await open(path).read.ticks.has(1, 5)).toBe(true);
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

describe("writes that arrive together", () => {
  it("share a commit, unseen until then, and one that fails takes no other with it", async () => {
    const store = open();
    const seenEarly = [];
    const results = await Promise.allSettled(
      [1, 2, 3].map((instant) =>
        store.write(async ({ ticks }) => {
          await ticks.add(AUTOMATION, tick(instant));
          seenEarly.push(await store.read.ticks.has(1, 1));
          if (instant === 2) throw new Error("refused");
        }),
      ),
    );
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(seenEarly).toEqual([false, false, false]);
    expect((await store.read.ticks.list(1, { limit: 9 })).items).toEqual([tick(3), tick(1)]);
  });
});

it("cuts a page of large runs short, and loses none", async () => {
  const rig = await startRig();
  await rig.publish(manual([NOTE]));
  await Promise.all(Array.from({ length: 40 }, () => rig.start({ data: "x".repeat(250_000) })));
  const first = await rig.get("/v1/runs?limit=1000");
  const second = await rig.get(`/v1/runs?limit=1000&cursor=${first.next_cursor}`);
  expect([first.data.length, second.data.length, second.next_cursor]).toEqual([34, 6, null]);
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

it("scans and sorts no table that grows, in any statement", async () => {
  const rig = await startRig();
  await rig.publish(scheduled({ repeat: "minute" }, [pause("1s"), CALL]));
  await rig.runTo(at("08:01"));
  await Promise.all(
    Array.from({ length: 130 }, (_, index) =>
      rig.post("/v1/automations/job/runs", {}, { "idempotency-key": `${index}` }),
    ),
  );
  await rig.runFor("2s");
  const [{ id }] = await rig.runs();
  const job = ["", "/versions", "/ticks", "/metrics"].map((path) => `/v1/automations/job${path}`);
  const runs = [`/${id}`, "?automation=job", "?automation=gone", "?status=failed", "?key=a"].map(
    (path) => `/v1/runs${path}`,
  );
  for (const url of [...job, ...runs, "/v1/automations", "/metrics"]) await rig.get(url);
  const settings = {
    overlap: "queue",
    cancel_on: "withdrawn",
    rate: { limit: 5, per: "1s" },
    expect_success_every: "1h",
  };
  await rig.publish(
    onEvent({ event: "booked" }, [{ id: "reply", type: "wait", event: "paid" }, CALL], { name: "other", settings }),
  );
  for (const type of ["booked", "booked", "paid", "booked", "withdrawn"]) await rig.send({ type, key: "a" });
  await rig.post("/v1/bulk", { action: "retry", filter: { automation: "other" } });
  await rig.post("/v1/automations/other/missed-events/replay");
  for (const query of ["", "?type=paid", "?key=a"]) await rig.get(`/v1/events${query}`);
  await rig.skipTo("2027-07-01T00:00:30Z");

  const { reader, writer } = rig.store;
  const statements = [...reader.statements.keys(), ...writer.statements.keys()].filter((sql) => /WHERE/.test(sql));
  const slow = statements.flatMap((sql) => {
    const plan = writer.database.prepare(`EXPLAIN QUERY PLAN ${sql.replace(/\?|@\w+/g, "1")}`).all();
    return plan.map(({ detail }) => detail).filter((detail) => /^SCAN|TEMP B-TREE FOR .*ORDER BY/.test(detail));
  });
  expect(statements.length).toBeGreaterThan(30);
  // Both indexes are partial, and hold only the rows that are asked for.
  expect(new Set(slow)).toEqual(
    new Set([
      "SCAN run_counts USING INDEX run_counts_queued",
      "SCAN deleted USING COVERING INDEX automations_deleted",
      "SCAN json_each VIRTUAL TABLE INDEX 1:",
    ]),
  );
});
