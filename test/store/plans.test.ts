// Asks the database how it would carry out every statement of a varied workload.

import pg from "pg";
import { expect, it, vi } from "vitest";
import { Pipeline } from "../../src/store/postgres/pipeline.ts";
import { isOnPostgres, newDatabase } from "../support/database.ts";
import { addKey } from "../support/people.ts";
import { query } from "../support/postgres-server.js";
import { at, CALL, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

/** Each hot statement, and the index that it must use. */
const HOT = [
  [/\(due_at( \+ 0)?, seq\) >/, "runs_due_of_automation"],
  [/\(due_at, automation_id\) >=/, "runs_due"],
  [/min\(due_at\) FROM runs/, "runs_due"],
  [/ORDER BY connection, seq/, "runs_queued"],
  [/WITH RECURSIVE queues/, "runs_queued"],
  [/AND connection <> ''/, "runs_sending"],
  [/status > 'held' AND .* ORDER BY key/, "runs_in_line"],
  [/AND finished_at IS NULL AND \(parent_id .* ORDER BY key/, "runs_in_line"],
  [/AS "hasHeldRuns"/, "runs_of_automation"],
  [/automation_id = \S+ AND lease_until IS NOT NULL/, "runs_leased"],
  [/AND idempotency_key IS NOT NULL/, "runs_idempotent"],
  [/\(finished_at, seq\) >/, "runs_finished"],
  [/FROM schedules .* AND due_at <= \S+ ORDER BY due_at, seq/, "schedules_by_due_at"],
  [/AND revision < /, "schedules_by_revision"],
  [/AND gap_at <= /, "schedules_by_gap_at"],
  [/FROM schedules WHERE automation_id = \S+ AND key /, "schedules_by_key"],
  [/AND redoes >= /, "runs_redoing"],
  [/AND parent_id = \S+ AND status (IN|= ANY)/, "runs_of_parent"],
  [/FROM api_keys WHERE token_hash/, "api_keys_"],
  [/WHERE tick_due_at <=/, "automations_due"],
  [/AND seq > \S+ AND type/, "events_of_key"],
  [/FROM event_triggers WHERE workspace_id/, "event_triggers_of_type"],
  [/min\(block\) AS first.*FROM runs/s, "runs_by_period"],
  [/min\(block\) AS first.*FROM events/s, "events_by_period"],
  [/AND occurred_at >=/, "events_by_occurrence"],
  [/WHERE accepted_at >=/, "events_by_age"],
  [/after_seq < \S+ ORDER BY/, isOnPostgres ? "listeners_pkey" : "listeners USING PRIMARY KEY"],
  [/min\(automation_id\) FROM run_listeners/, isOnPostgres ? "listeners_pkey" : "listeners USING PRIMARY KEY"],
  [/ORDER BY automation_id, after_seq/, isOnPostgres ? "listeners_pkey" : "listeners USING PRIMARY KEY"],
  [/ORDER BY seq, kind, run_id/, isOnPostgres ? "deliveries_pkey" : "deliveries USING PRIMARY KEY"],
  [/AS oldest WHERE NOT \(key/, "deliveries_by_age"],
  [/AND is_paused = 1/, "deliveries_paused"],
  [/min\(key\) FROM deliveries/, isOnPostgres ? "deliveries_pkey" : "deliveries USING PRIMARY KEY"],
];

/** A sort of what a limit has let through does no harm. */
const SORT_OF_ANY_SIZE = /Sort {2}\(.*\n.*\n(?!.*-> {2}Limit)/;

/** Enough for a search to take its own indexes. */
const MANY_RUNS = `
  WITH RECURSIVE found (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM found WHERE n < 4000)
  INSERT INTO runs (id, workspace_id, automation_id, automation, version, accepted_at, deadline, status, progress, trigger)
  SELECT 'many' || n, 1, 0, '', 1, n, n, 'waiting', '', '' FROM found`;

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
  const runs = [
    `/${id}`,
    "?automation=job",
    "?automation=gone",
    "?status=failed",
    "?key=a",
    "?key=a&status=failed",
  ].map((path) => `/v1/runs${path}`);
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
  const booked = (key) => ({ type: "booked", key, occurred_at: at("07:00") });
  await Promise.all([
    rig.post("/v1/events", [..."bcdefghijk"].map(booked)),
    rig.post("/v1/automations/other/runs", { key: "k" }),
  ]);
  await rig.post("/v1/events", Array(10).fill({ type: "booked", key: "crowd" }));
  await rig.send({ type: "withdrawn", key: "crowd" });
  await rig.publish(onEvent({ event: "rush" }, [CALL], { name: "narrow", settings: { concurrency: 1 } }));
  const { onSend } = rig;
  rig.onSend = () => undefined;
  await rig.post("/v1/events", [{ type: "rush" }, { type: "rush" }]);
  await rig.runFor("2s");
  rig.onSend = onSend;
  rig.sent.at(-1).answer(200);
  await rig.succeed("PUT", "/v1/connections/mail", { type: "smtp", url: "smtp://mail.test", from: "a@example.com" });
  const mail = { id: "mail", type: "email", connection: "mail", to: "b@example.com", subject: "Hi", text: "Hi" };
  await rig.publish(onEvent({ event: "news" }, [mail], { name: "letter" }));
  await rig.post("/v1/events", Array(5).fill({ type: "news" }));
  await rig.runFor("1s");
  await rig.post("/v1/bulk", { action: "retry", filter: { automation: "other" } });
  await rig.post("/v1/automations/other/missed-events/replay");
  for (const query of ["", "?type=paid", "?key=a"]) await rig.get(`/v1/events${query}`);
  for (const list of ["runs", "run-count", "events", "event-count"]) await rig.get(`/v1/${list}?from=${at("08:00")}`);
  await workWithKeys(rig);
  await (await addKey(rig, "viewer")).get("/v1/runs");
  await rig.sql.run(MANY_RUNS);
  await rig.get("/v1/run-count?search=sought");
  await rig.skipTo("2027-07-01T00:00:30Z");
}

async function workWithKeys(rig) {
  const url = "/v1/automations/keyed";
  const publish = (minute) =>
    rig.publish(scheduled({ keyed: true, repeat: "hour", minute }, [CALL], { name: "keyed" }));
  await publish(30);
  await rig.succeed("PUT", `${url}/schedules`, [{ key: "a" }, { key: "b", except: { dates: "2027-05-03" } }]);
  await publish(2);
  await rig.skipTo(at("08:02"));
  for (const action of ["pause", "resume"]) await rig.post(`${url}/schedules/a/${action}`);
  const { id } = await rig.post(`${url}/backfills`, { from: at("07:00"), to: at("08:00"), key: "a" });
  for (const path of ["schedules?search=a", "schedules/a", "ticks", "backfills"]) await rig.get(`${url}/${path}`);
  await rig.get(`/v1/runs?parent=${id}`);
}

/** Tables with history, as they are in use. On empty ones, any plan is as good as any other. */
const HISTORY = `
  INSERT INTO runs (id, workspace_id, automation_id, automation, version, key, idempotency_key, accepted_at, deadline, status, due_at, finished_at, progress, trigger)
  SELECT 'old' || n, 1, n % 20, '', 1, n, n, n, n, CASE WHEN n % 2 = 0 THEN 'waiting' ELSE 'succeeded' END,
    CASE WHEN n % 2 = 0 THEN 9e12 + n END, CASE WHEN n % 2 = 1 THEN 9e12 + n END, '', '' FROM generate_series(1, 10000) n;
  UPDATE runs SET status = 'failed' WHERE id LIKE 'old%1';
  INSERT INTO events (workspace_id, id, type, key, accepted_at, source, lineage, data)
  SELECT 1, n, 'paid', n, 9e12 + n, '', '', '' FROM generate_series(1, 10000) n;
  ANALYZE runs, events`;

async function genericPlans(client, statements) {
  const plans = [];
  await client.query(
    `BEGIN; SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`,
  );
  for (const [text, values] of statements) {
    await client.query(`PREPARE statement AS ${text}`);
    const { rows } = await client.query(
      `EXPLAIN EXECUTE statement${values.length > 0 ? `(${values.map(() => "NULL")})` : ""}`,
    );
    plans.push([text, rows.map((row) => row["QUERY PLAN"]).join("\n")]);
    await client.query("DEALLOCATE statement");
  }
  await client.query("COMMIT");
  return plans;
}

async function plansOnPostgres(rig) {
  const reads = vi.spyOn(pg.Client.prototype, "query");
  const spy = vi.spyOn(Pipeline.prototype, "send");
  await work(rig);
  const statements = new Map(
    [...reads.mock.calls, ...spy.mock.calls]
      .map(([{ text, values }]) => [text, values])
      .filter(([text, values]) => values && /WHERE/.test(text)),
  );
  const batchClients = spy.mock.contexts.filter((_, index) => /plan_cache_mode/.test(spy.mock.calls[index][0].text));
  const texts = new Set(
    spy.mock.calls.filter((_, index) => batchClients.includes(spy.mock.contexts[index])).map(([{ text }]) => text),
  );
  const ofBatches = [...statements].filter(([text]) => texts.has(text));
  expect(ofBatches.length).toBeGreaterThan(20);
  reads.mockRestore();
  spy.mockRestore();
  const client = new pg.Client(rig.database.url);
  await client.connect();
  // The other tables are tiny here. With this, a scan shows that no index would do.
  await client.query("SET enable_seqscan = off; SET enable_bitmapscan = off");
  // A batch keeps one plan for all values. It may be made while the tables are nearly empty, or later.
  const plans = await genericPlans(client, ofBatches);
  await query(rig.database.url, HISTORY);
  plans.push(...(await genericPlans(client, ofBatches)));
  for (const [text, values] of statements) {
    // What a recursive step does for each row shows only once it has run.
    const explain = text.includes("WITH RECURSIVE blocks") ? "EXPLAIN ANALYZE" : "EXPLAIN";
    plans.push([
      text,
      (await client.query(`${explain} ${text}`, values)).rows.map((row) => row["QUERY PLAN"]).join("\n"),
    ]);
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
  const plans = await (isOnPostgres ? plansOnPostgres : plansOnSqlite)(
    await startRig({ hasSlowTasks: true, database: await newDatabase() }),
  );
  expect(plans.length).toBeGreaterThan(50);
  // The first two indexes are partial, and of the third only the first entry is read. The other names are queries' own results.
  // `belfry_format` has one row.
  const scan =
    /Seq Scan(?! on belfry_format)|^SCAN (?!json_each|sqlite_sequence|queues$|found$|blocks$|held$|going$|oldest$|lanes$|CONSTANT ROW|.* (automations_deleted|automations_keyed|deliveries_of_event)$)|TEMP B-TREE FOR .*ORDER BY/m;
  expect(plans.filter(([, plan]) => scan.test(plan))).toEqual([]);
  for (const [statement, index] of HOT) {
    const found = plans.filter(([sql]) => statement.test(sql.replace(/\s+/g, " ")));
    expect(found.length, String(statement)).toBeGreaterThan(0);
    for (const [sql, plan] of found)
      expect([plan.includes(index), SORT_OF_ANY_SIZE.test(plan)], `${sql}\n${plan}`).toEqual([true, false]);
  }
  const byKey = plans.filter(([sql]) => /seq >= .*AND key = .*AND status = /s.test(sql));
  expect(byKey.length).toBeGreaterThan(1);
  for (const [, plan] of byKey)
    expect(plan).toMatch(isOnPostgres ? /runs_of_key.*\n.*Index Cond.*status =/ : /runs_of_key .*key=\? AND status=\?/);
  const [, search] = plans.find(([sql]) => sql.includes("AS block, total"));
  expect(search).toMatch(isOnPostgres ? /runs_by_id_end.*\n.*substr/ : /runs_by_id_end .*<expr>=\? AND <expr>=\?/);
  expect(search).toMatch(isOnPostgres ? /runs_by_key_start.*\n.*upper/ : /runs_by_key_start .*<expr>=\? AND <expr>>\?/);
});
