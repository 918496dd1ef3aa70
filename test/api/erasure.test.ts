import { describe, expect, it } from "vitest";
import { addMember, addWorkspace } from "../support/people.ts";
import { CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";
import { allRows, booked, erase, mail, named, placesOf, startMailRig } from "../support/subjects.ts";
import { callEach, leaveTraces, NAME, setUp } from "./traces.ts";

const SUBJECT = `customer-${NAME}`;
const CHILD = named("child", [pause("1h")], {
  settings: { subject: "customer-{{ trigger.data }}" },
  result: "{{ trigger.data }}",
});

async function startWithTraces() {
  const rig = await startMailRig();
  const admin = await addMember(rig, "admin");
  await setUp(admin);
  await leaveTraces(rig, admin, "bertram");
  await leaveTraces(rig, admin, NAME);
  return rig;
}

describe("erasing a subject", () => {
  it("leaves its text in no table and no file, and leaves others and the totals alone", async () => {
    const rig = await startWithTraces();
    const tables = new Set((await placesOf(rig, NAME)).map((place) => place.split(".")[0]));
    const reached = [
      "audit_log",
      "backfills",
      "bulk_jobs",
      "call_outcomes",
      "calls",
      "event_effects",
      "events",
      "large_values",
    ];
    reached.push("list_parts", "run_listeners", "run_steps", "runs", "schedules", "source_posts", "sources", "ticks");
    expect([...tables]).toEqual(expect.arrayContaining(reached));
    const filesOf = async () => (await allRows(rig)).attachments.map(({ base64 }) => atob(base64));
    expect(await filesOf()).toHaveLength(2);
    const bertram = await rig.get("/v1/subjects/customer-bertram");
    const [totals, runs] = [await rig.totals("family"), await rig.runs(`subject=${SUBJECT}`)];

    const erasure = await erase(rig, SUBJECT);
    expect(erasure).toMatchObject({
      cancelled: runs.filter(({ finished_at }) => finished_at === null).length,
      removed: { runs: runs.length, schedules: 2, posts: 3 },
      parent_runs: [],
      other_runs: [],
      shared_events: [],
      warning: null,
    });
    expect(await placesOf(rig, NAME)).toEqual([]);
    expect(await filesOf()).toEqual(["https://example.com/bertram"]);
    const { requests, source_posts: posts } = await allRows(rig);
    expect(requests.map(({ sealed_answer }) => sealed_answer)).toEqual([null, null]);
    expect(posts).toMatchObject([{ subject: "customer-bertram" }]);
    expect(await rig.get("/v1/subjects/customer-bertram")).toEqual(bertram);
    expect(await rig.totals("family")).toEqual(totals);
    expect(await rig.totals("reminder")).toMatchObject({ waiting: 1, cancelled: 1 });
    expect((await rig.get("/v1/audit")).data.slice(0, 2)).toMatchObject([
      { action: "subject.erased", target: erasure.id, details: erasure.removed },
      { action: "subject.erasure_started", target: erasure.id },
    ]);

    const sent = rig.sent.length;
    await rig.skipFor("1d", "6h");
    expect(rig.sent.slice(sent).map(({ input }) => input.to)).toEqual(["bertram@example.com"]);
    expect(await placesOf(rig, NAME)).toEqual([]);
    expect(JSON.stringify([rig.errors, rig.warnings])).toBe("[[],[]]");
  });

  it("is finished by asking again, wherever it was cut off", async () => {
    const rig = await startWithTraces();
    await rig.publish({ ...CHILD, name: "member" });
    await rig.publish(named("campaign", [callEach("{{ trigger.data }}", { automation: "member" })]));
    const campaign = await rig.start({ data: [NAME] }, "campaign");
    const write = rig.store.write;
    const contents = async () => JSON.stringify({ ...(await allRows(rig)), audit_log: null, sqlite_sequence: null });
    let answer = { status: 0 };
    // A try is allowed one more commit only if the last one changed nothing.
    for (let allowed = 1; answer.status !== 200; ) {
      let left = allowed;
      const before = await contents();
      rig.store.write = (...args) => (left-- > 0 ? write(...args) : Promise.reject(new Error("cut off")));
      answer = await rig.request("DELETE", `/v1/subjects/${SUBJECT}`);
      if (before === (await contents())) allowed++;
    }
    rig.store.write = write;
    expect(rig.errors.length).toBeGreaterThan(8);
    expect(answer.body.parent_runs).toEqual([{ id: campaign.id, automation: "campaign" }]);
    await rig.succeed("DELETE", `/v1/runs/${campaign.id}`);
    expect(await placesOf(rig, NAME)).toEqual([]);
  });

  it("lets a sender's retry start nothing, for as long as the retention", async () => {
    const rig = await startWithTraces();
    await erase(rig, SUBJECT);
    expect((await rig.post("/v1/events", booked(NAME))).duplicate).toBe(true);
    const { path } = await rig.get("/v1/sources/shop");
    expect((await rig.post(path, { id: `post-${NAME}`, customer: SUBJECT, type: "noted" })).duplicate).toBe(true);
    const start = await rig.request(
      "POST",
      "/v1/automations/family/runs",
      { subject: SUBJECT },
      { "idempotency-key": `start-${NAME}` },
    );
    expect([start.status, start.body.code]).toEqual([409, "run_erased"]);
    expect(await placesOf(rig, NAME)).toEqual([]);
    expect((await allRows(rig)).source_posts).toHaveLength(1);
    await rig.skipTo("2027-06-04T08:00:00Z");
    expect((await rig.post("/v1/events", booked(NAME))).duplicate).toBe(false);
  });

  it("names the parents, which go on and never start its child again", async () => {
    const rig = await startRig();
    await rig.publish({
      ...CHILD,
      steps: [pause("1h"), { ...CALL, json: "{{ trigger.data }}", retry: { attempts: 1 } }],
    });
    await rig.publish(named("campaign", [callEach("{{ trigger.data }}")]));
    await rig.publish(named("top", [{ id: "one", type: "call", automation: "campaign", data: "{{ trigger.data }}" }]));
    rig.onSend = (attempt) => attempt.answer(400);
    const failed = await rig.start({ data: [NAME] }, "campaign");
    await rig.skipFor("1h");
    rig.onSend = (attempt) => attempt.answer(200);
    const top = await rig.start({ data: [NAME, "bertram"] }, "top");
    const [middle] = await rig.runs(`parent=${top.id}`);
    const { parent_runs } = await erase(rig, SUBJECT);
    expect(parent_runs.map(({ id }) => id).sort()).toEqual([failed.id, top.id, middle.id].sort());
    await rig.runFor("2s");
    await rig.post(`/v1/runs/${failed.id}/retry`);
    await rig.skipFor("2h");
    expect(rig.sent.map(({ input }) => input.json)).toEqual([NAME, "bertram"]);
    expect((await rig.run(middle.id)).steps[0].output.results[0]).toEqual({
      key: null,
      status: "skipped",
      result: null,
      reason: "erased",
    });
    expect((await rig.runs("automation=campaign")).map(({ status }) => status)).toEqual(["succeeded", "succeeded"]);
  });

  it("stops its calls, and cancels only those children of others that it was waiting for", async () => {
    const rig = await startRig();
    await rig.publish(CHILD);
    await rig.publish(named("waits", [callEach(["a", "b"])]));
    await rig.publish(named("goes-on", [callEach(["c", "d"], { wait: false, concurrency: 1 })]));
    for (const name of ["waits", "goes-on"]) await rig.start({ subject: SUBJECT }, name);
    const { other_runs } = await erase(rig, SUBJECT);
    await rig.skipFor("3h");
    expect((await rig.runs()).map(({ key, status }) => `${key} ${status}`).sort()).toEqual([
      "a cancelled",
      "b cancelled",
      "c succeeded",
    ]);
    expect(other_runs).toHaveLength(3);
    expect(await allRows(rig)).toMatchObject({ calls: [], call_outcomes: [], call_notices: [], list_parts: [] });
  });

  it("keeps the events that others have used or may yet wait for, and names them", async () => {
    const rig = await startRig();
    const wait = (event) => ({ id: event, type: "wait", event });
    await rig.publish(manual([wait("shared"), wait("early"), wait("anothers"), wait("own")]));
    await rig.publish(named("other", [wait("shared"), wait("personal"), pause("1h"), wait("early")]));
    await rig.start({ key: "k", subject: SUBJECT });
    const other = await rig.start({ key: "k" }, "other");
    const subjects = { anothers: "doctor", personal: SUBJECT };
    for (const type of ["shared", "personal", "early", "anothers", "own"])
      await rig.send({ type, id: type, key: "k", subject: subjects[type] });
    const erasure = await erase(rig, SUBJECT);
    expect(erasure.shared_events.sort()).toEqual(["anothers", "early", "shared"]);
    expect(erasure).toMatchObject({ removed: { events: 2 }, other_runs: [{ id: other.id }] });
    await rig.skipFor("1h");
    expect((await rig.run(other.id)).status).toBe("succeeded");
  });

  it.each([
    ["its own trigger's type", "comment", "30m", 0],
    ["another type", "opened", "30m", 0],
    ["a type, and has ended", "comment", "90m", 0],
    ["a type, and it is deleted by itself", "comment", "30m", 1],
  ])("takes its event out of another's digest that collects %s", async (_, event, erasedAfter, isDeleted) => {
    const rig = await startRig();
    const post = (id, json) => ({ ...CALL, id, json });
    const steps = [
      { id: "batch", type: "collect", event: "comment", for: "1h" },
      pause("1h"),
      post("count", "{{ steps.batch.count }}"),
      post("texts", "{{ steps.batch.events.map(e, e.data) }}"),
    ];
    await rig.publish(onEvent({ event }, steps, { settings: { subject: "{{ run.key }}" } }));
    const comment = (data, subject?) => rig.send({ type: "comment", id: `by-${data}`, key: "reader", subject, data });
    if (event === "opened") await rig.send({ type: event, key: "reader" });
    await comment("first");
    await comment(NAME, SUBJECT);
    await comment("third");
    await rig.skipFor(erasedAfter);
    if (isDeleted) await rig.succeed("DELETE", `/v1/events/by-${NAME}`);
    else await erase(rig, SUBJECT);
    await comment("fourth");
    await rig.skipFor("100m", "5m");
    const texts = erasedAfter === "30m" ? ["first", "third", "fourth"] : ["first", "third"];
    expect(rig.sent.slice(0, 2).map(({ input }) => input.json)).toEqual([texts.length, texts]);
    expect(await placesOf(rig, NAME)).toEqual([]);
    const [shown] = (await rig.run((await rig.runs()).at(-1).id)).steps;
    expect([shown.output.count, shown.items_omitted]).toEqual([texts.length, undefined]);
  });

  it("delivers its events that wait in a backlog first", async () => {
    const rig = await startRig({ hasSlowTasks: true });
    await rig.publish(onEvent({ event: "booked" }, [pause("1d")], { settings: { cancel_on: "called_off" } }));
    const other = await rig.start({ key: "k" });
    const events = Array.from({ length: 12 }, (_, id) => booked(NAME, { id: `${NAME}${id}` }));
    const batch = [...events, { type: "called_off", key: "k", subject: SUBJECT }].map((each) => ({
      key: null,
      data: {},
      ...each,
      workspaceId: 1,
      source: { type: "api", name: null },
      lineage: [],
    }));
    await rig.engine.stop();
    await rig.engine.events.send(batch);
    expect(await placesOf(rig, NAME)).toContain("deliveries.key");
    await erase(rig, SUBJECT);
    expect(await placesOf(rig, NAME)).toEqual([]);
    expect(await rig.runs()).toMatchObject([{ id: other.id, status: "cancelled" }]);
  });

  it("touches no other workspace, and no audit entry that merely has a short subject in it", async () => {
    const rig = await startMailRig();
    const other = await addWorkspace(rig);
    await other.post("/v1/events", { type: "a", id: "1", subject: "1" });
    await rig.publish(named("1", [NOTE]));
    const admin = await addMember(rig, "admin", "1@example.com");
    await admin.post("/v1/events", { type: "a", id: "e1", subject: "10" });
    await admin.post("/v1/automations/1/runs", { subject: "1" });
    const before = (await rig.get("/v1/audit")).data;
    expect((await erase(rig, "1")).removed).toEqual({ runs: 1, events: 0, schedules: 0, posts: 0 });
    expect((await rig.get("/v1/audit")).data.slice(2)).toEqual(before);
    expect((await other.get("/v1/events")).data).toHaveLength(1);
  });

  it("works in steps, between which other runs go on", async () => {
    const rig = await startMailRig();
    await rig.publish(named("brief", [NOTE]));
    await rig.publish(onEvent({ event: "booked" }, [pause("1d"), mail("remind", "Hello")]));
    await rig.post(
      "/v1/events",
      Array.from({ length: 600 }, (_, id) => booked(NAME, { id, key: id })),
    );
    const counts = new Set();
    let isDone = false;
    const erasing = rig.engine.eraser.erase({ workspaceId: 1, subject: SUBJECT }).finally(() => (isDone = true));
    while (!isDone) {
      await rig.engine.runs.start(1, "brief", {});
      counts.add(await rig.store.read.runs.countUpTo({ workspaceId: 1, subject: SUBJECT }, 1000));
    }
    expect(await erasing).toMatchObject({ cancelled: 600, removed: { runs: 600, events: 600 } });
    expect([...counts].filter((count) => count > 0 && count < 600)).not.toEqual([]);
    expect(await placesOf(rig, NAME)).toEqual([]);
  });
});

it("leaves the bulk job of a subject whose name begins with the erased one", async () => {
  const rig = await startRig();
  const jobOf = (subject) => rig.post("/v1/bulk", { action: "cancel", filter: { subject } });
  const [, other] = [await jobOf("customer-8"), await jobOf("customer-80")];
  await erase(rig, "customer-8");
  expect((await rig.get("/v1/bulk")).data.map(({ id }) => id)).toEqual([other.id]);
});
