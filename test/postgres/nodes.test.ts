// Several engines on one database. Each has its own connections, and all share one simulated clock.
import { describe, expect, it } from "vitest";
import { FORMAT } from "../../src/store/sql/formats.ts";
import { newPostgresDatabase, onPostgres, openStore } from "../support/database.ts";
import { query } from "../support/postgres-server.js";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

async function startNodes(count = 3) {
  const database = onPostgres(await newPostgresDatabase());
  const nodes = await Promise.all(Array.from({ length: count }, () => startRig({ database })));
  const all = (act) => Promise.all(nodes.map(act));
  return {
    nodes,
    all,
    sent: () => nodes.flatMap(({ sent }) => sent),
    skipTo: (instant) => all((node) => node.skipTo(instant)),
    async runFor(seconds) {
      for (let second = 0; second < seconds; second++) await all((node) => node.runFor("1s"));
    },
    /** Spreads requests over the nodes, all at once. */
    spread: (times, act) => Promise.all(Array.from({ length: times }, (_, index) => act(nodes[index % count], index))),
  };
}

describe("nodes", () => {
  it("migrate an empty database together, and run each tick once", async () => {
    const { nodes, skipTo, sent } = await startNodes();
    const names = Array.from({ length: 30 }, (_, index) => `job-${index}`);
    await nodes[0].post("/v1/publish", {
      automations: names.map((name) => scheduled({ repeat: "minute" }, [CALL], { name })),
    });
    for (const time of ["08:01", "08:02"]) await skipTo(at(time));
    const runs = await nodes[2].runs();
    expect(new Set(runs.map(({ automation, trigger }) => `${automation} ${trigger.scheduled_at}`)).size).toBe(60);
    expect([runs.length, sent().length]).toEqual([60, 60]);
  });

  it("start one run for a key under skip, and one for an idempotency key", async () => {
    const { nodes, spread } = await startNodes();
    await nodes[0].publish(manual([pause("1h")], { settings: { overlap: "skip" } }));
    const answers = await spread(30, (node, index) =>
      node.request("POST", "/v1/automations/job/runs", { key: `key-${index % 5}` }),
    );
    expect(answers.filter(({ status }) => status === 202)).toHaveLength(5);
    const repeated = await spread(9, (node) =>
      node.post("/v1/automations/job/runs", { key: "other" }, { "idempotency-key": "once" }),
    );
    expect(new Set(repeated.map(({ id }) => id)).size).toBe(1);
  });

  it("let no event slip past a run that reaches its wait at the same moment", async () => {
    const { nodes, spread } = await startNodes();
    await nodes[0].publish(manual([pause("1h"), { id: "reply", type: "wait", event: "paid" }]));
    const runs = await spread(40, (node, index) => node.start({ key: `key-${index}` }));
    await spread(80, (node, index) => {
      const { id, key } = runs[index >> 1];
      return index % 2 ? node.post(`/v1/runs/${id}/wake`) : node.post("/v1/events", { type: "paid", key });
    });
    expect(await nodes[0].totals()).toMatchObject({ succeeded: 40, waiting: 0 });
  });

  it("leave one run for a key under replace: that of the last event accepted", async () => {
    const { nodes, spread } = await startNodes();
    await nodes[0].publish(onEvent({ event: "booked" }, [pause("1h")], { settings: { overlap: "replace" } }));
    await spread(30, (node) => node.post("/v1/events", { type: "booked", key: "a" }));
    const [last] = (await nodes[1].get("/v1/events")).data;
    expect(await nodes[2].runs("status=waiting")).toMatchObject([{ trigger: { event_id: last.id } }]);
  });

  it("keep concurrency and rate together", async () => {
    const { nodes, spread, sent, runFor } = await startNodes();
    for (const node of nodes) node.onSend = (attempt) => attempt.input.url.endsWith("quick") && attempt.answer(200);
    await nodes[0].publish(manual([CALL], { settings: { concurrency: 4 } }));
    await nodes[0].publish(
      manual([{ ...CALL, url: "https://example.com/quick" }], {
        name: "other",
        settings: { rate: { limit: 5, per: "3s" } },
      }),
    );
    await spread(36, (node, index) => node.start({}, index < 18 ? "job" : "other"));
    await runFor(4);
    const quick = sent().filter(({ input }) => input.url.endsWith("quick"));
    expect([sent().length - quick.length, quick.length]).toEqual([4, 10]);
  });

  it("keep a slow action's lease, and take over a dead node's", async () => {
    const { nodes, runFor } = await startNodes(2);
    const [first, second] = nodes;
    first.onSend = () => {};
    await first.publish(manual([{ ...CALL, timeout: "5m" }]));
    const { id } = await first.start();
    await runFor(25);
    expect(second.sent).toEqual([]);
    await first.crash();
    await second.runFor("11s");
    expect(second.sent.map(({ input }) => input)).toEqual([first.sent[0].input]);
    expect((await second.run(id)).steps[0].attempts.map(({ status }) => status)).toEqual(["interrupted", "succeeded"]);
  });

  it("discard the result of a node that was frozen past its lease", async () => {
    const { nodes } = await startNodes(2);
    const [frozen, other] = nodes;
    for (const node of nodes) node.onSend = () => {};
    await frozen.publish(manual([{ ...CALL, timeout: "5m" }, NOTE]));
    const { id } = await frozen.start();
    await other.runFor("12s");
    frozen.sent[0].answer(400);
    await frozen.skipTo(other.now);
    other.sent[0].answer(201);
    await other.settle();
    expect(await frozen.run(id)).toMatchObject({
      status: "succeeded",
      steps: [{ output: { status: 201 } }, { id: "note" }],
    });
  });
});

describe("a store", () => {
  it("gets the lock from a node that froze while holding it, whose writes are then lost whole", async () => {
    const database = onPostgres(await newPostgresDatabase({ isWhole: true }));
    const [frozen, other] = [await openStore(database), await openStore(database)];
    let taken: Promise<unknown> | undefined;
    const stuck = frozen.write(async ({ state }) => {
      await state.set("scheduler", "frozen");
      taken = other.write(({ state }) => state.get("scheduler"));
      await taken;
    });
    await expect(stuck).rejects.toThrow("cannot be used at present");
    expect(await taken).toBeUndefined();
    await frozen.checkHealth();
  });

  it("commits synchronously, whatever the server's default", async () => {
    const url = new URL(await newPostgresDatabase());
    url.searchParams.set("options", `${url.searchParams.get("options")} -c synchronous_commit=off`);
    const store = await openStore(onPostgres(url.href));
    await query(
      url.href,
      "ALTER TABLE service_state ADD COLUMN seen TEXT DEFAULT current_setting('synchronous_commit')",
    );
    await store.write(({ state }) => state.set("scheduler", 1));
    expect(await query(url.href, "SELECT seen FROM service_state")).toEqual([{ seen: "on" }]);
  });

  it("refuses a newer release's database, and stops writing to one that becomes so", async () => {
    const database = onPostgres(await newPostgresDatabase());
    const store = await openStore(database);
    await query(database.url, "UPDATE belfry_format SET format = format + 1");
    await expect(database.open()).rejects.toThrow("newer Belfry");
    await expect(store.checkHealth()).rejects.toThrow("Upgrade this node");
    expect(await query(database.url, "SELECT format::int FROM belfry_format")).toEqual([{ format: FORMAT + 1 }]);
  });
});

describe("a connection on three nodes", () => {
  const connection = { type: "http", base_url: "https://example.com" };
  const through = manual([{ ...CALL, connection: "api", url: "/hook" }]);

  it("gets one token for some runs, and one renewal for a thousand", async () => {
    const { nodes, spread, runFor, skipTo, sent } = await startNodes();
    const auth = { type: "oauth2", token_url: "https://example.com/token", client_id: "a", client_secret: "b" };
    await nodes[0].succeed("PUT", "/v1/connections/api", { ...connection, auth });
    await nodes[0].publish(through);
    const asked = () => sent().filter(({ options }) => options.isTokenRequest);
    for (const node of nodes) node.onSend = (attempt) => attempt.options.isTokenRequest || attempt.answer(200);
    for (const [round, runs] of [
      [1, 60],
      [2, 1000],
    ]) {
      await spread(runs, (node) => node.start());
      await expect.poll(asked).toHaveLength(round);
      for (const attempt of asked()) attempt.answer(200, {}, { access_token: `token-${round}`, expires_in: 600 });
      const used = () => sent().filter(({ options }) => options.connection?.credentials.password === `token-${round}`);
      // Reading a token is work that no node's clock or store shows.
      await expect.poll(() => runFor(1).then(used), { timeout: 60_000 }).toHaveLength(runs);
      expect(asked()).toHaveLength(round);
      await skipTo(at("08:20"));
    }
  });

  it("keeps to its rate", async () => {
    const { nodes, spread, runFor, sent } = await startNodes();
    await nodes[0].succeed("PUT", "/v1/connections/api", { ...connection, rate: { limit: 5, per: "1h" } });
    await nodes[0].publish(through);
    await spread(30, (node) => node.start());
    await runFor(2);
    expect(sent()).toHaveLength(5);
  });
});
