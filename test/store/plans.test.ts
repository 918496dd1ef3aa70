// Asks the database how it would carry out every statement of a varied workload.

import pg from "pg";
import { expect, it, vi } from "vitest";
import { isOnPostgres, query } from "../support/database.ts";
import { addKey } from "../support/people.ts";
import { at, CALL, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

/** Each hot statement, and the index that it must use. */
const HOT = [
  [/FROM runs WHERE due_at <=/, "runs_due"],
  [/\(due_at, automation_id\) >=/, "runs_due"],
  [/min\(due_at\) FROM runs/, "runs_due"],
  [/status = 'queued' ORDER BY seq(?! DESC)/, "runs_of_automation"],
  [/status = 'held' ORDER BY key/, "runs_in_line"],
  [/automation_id = \S+ AND lease_until IS NOT NULL/, "runs_leased"],
  [/AND idempotency_key IS NOT NULL/, "runs_idempotent"],
  [/FROM runs WHERE finished_at </, "runs_finished"],
  [/FROM api_keys WHERE token_hash/, "api_keys_"],
  [/WHERE tick_due_at <=/, "automations_due"],
  [/AND seq > \S+ AND type/, "events_of_key"],
  [/FROM event_triggers WHERE workspace_id/, "event_triggers_of_type"],
  [/after_seq < \S+\s+ORDER BY/, isOnPostgres ? "listeners_pkey" : "listeners USING PRIMARY KEY"],
];

async function work(rig) {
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
    concurrency: 5,
    expect_success_every: "1h",
  };
  await rig.publish(
    onEvent({ event: "booked" }, [{ id: "reply", type: "wait", event: "paid" }, CALL], { name: "other", settings }),
  );
  for (const type of ["booked", "booked", "paid", "booked", "withdrawn"]) await rig.send({ type, key: "a" });
  await rig.publish(onEvent({ event: "rush" }, [CALL], { name: "narrow", settings: { concurrency: 1 } }));
  await rig.post("/v1/events", [{ type: "rush" }, { type: "rush" }]);
  await rig.runFor("1s");
  await rig.post("/v1/bulk", { action: "retry", filter: { automation: "other" } });
  await rig.post("/v1/automations/other/missed-events/replay");
  for (const query of ["", "?type=paid", "?key=a"]) await rig.get(`/v1/events${query}`);
  await (await addKey(rig, "viewer")).get("/v1/runs");
  await rig.skipTo("2027-07-01T00:00:30Z");
}

/** Tables with history, as they are in use. On empty ones, any plan is as good as any other. */
const HISTORY = `
  INSERT INTO runs (id, workspace_id, automation_id, automation, version, key, idempotency_key, accepted_at, deadline, status, due_at, finished_at, progress, trigger)
  SELECT 'old' || n, 1, n % 20, '', 1, n, n, n, n, CASE WHEN n % 2 = 0 THEN 'waiting' ELSE 'succeeded' END,
    CASE WHEN n % 2 = 0 THEN 9e12 + n END, CASE WHEN n % 2 = 1 THEN 9e12 + n END, '', '' FROM generate_series(1, 10000) n;
  INSERT INTO events (workspace_id, id, type, key, accepted_at, source, lineage, data)
  SELECT 1, n, 'paid', n, 9e12 + n, '', '', '' FROM generate_series(1, 10000) n;
  ANALYZE runs, events`;

async function plansOnPostgres(rig) {
  const spy = vi.spyOn(pg.Client.prototype, "query");
  await work(rig);
  const statements = new Map(
    spy.mock.calls.map(([{ text, values }]) => [text, values]).filter(([text, values]) => values && /WHERE/.test(text)),
  );
  spy.mockRestore();
  await query(rig.database.url, HISTORY);
  const client = new pg.Client(rig.database.url);
  await client.connect();
  // The other tables are tiny here. With this, a scan shows that no index would do.
  await client.query("SET enable_seqscan = off; SET enable_bitmapscan = off");
  const plans = [];
  for (const [text, values] of statements) {
    plans.push([text, (await client.query(`EXPLAIN ${text}`, values)).rows.map((row) => row["QUERY PLAN"]).join("\n")]);
  }
  await client.end();
  return plans;
}

async function plansOnSqlite(rig) {
  await work(rig);
  const { reader, writer } = rig.store;
  const statements = [...reader.statements.keys(), ...writer.statements.keys()].filter((sql) => /WHERE/.test(sql));
  const explain = (sql) => writer.database.prepare(`EXPLAIN QUERY PLAN ${sql.replace(/\?|@\w+/g, "1")}`).all();
  return statements.map((sql) => [
    sql,
    explain(sql)
      .map(({ detail }) => detail)
      .join("\n"),
  ]);
}

it("scans no table that grows, and has every hot statement use its index without sorting", async () => {
  const plans = await (isOnPostgres ? plansOnPostgres : plansOnSqlite)(await startRig());
  expect(plans.length).toBeGreaterThan(50);
  // These two indexes are partial, and hold only the rows that are asked for.
  const scan = /Seq Scan|^SCAN (?!json_each|.* (run_counts_queued|automations_deleted)$)|TEMP B-TREE FOR .*ORDER BY/m;
  expect(plans.filter(([, plan]) => scan.test(plan))).toEqual([]);
  for (const [statement, index] of HOT) {
    const found = plans.filter(([sql]) => statement.test(sql));
    expect(found.length, String(statement)).toBeGreaterThan(0);
    for (const [sql, plan] of found)
      expect([plan.includes(index), /Sort {2}\(/.test(plan)], `${sql}\n${plan}`).toEqual([true, false]);
  }
});
