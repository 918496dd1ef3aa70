import { describe, expect, it } from "vitest";
import { wholeSubject } from "../../src/contract/timeline.ts";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";
import { booked, mail, named, REMINDER, startMailRig } from "../support/subjects.ts";

const subjectsOf = (all) => all.map(({ automation, type, subject }) => `${automation ?? type} ${subject}`).sort();
const lines = ({ timeline }) => timeline.map((entry) => `${entry.at.slice(8, 16)} ${entry.status} ${entry.summary}`);
const planOf = async (rig, subject = "customer-ada") =>
  (await rig.get(`/v1/subjects/${subject}`)).timeline.filter(({ status }) => status === "planned");

describe("a subject", () => {
  it("passes to runs, children, emitted events, alerts and a run that is started again", async () => {
    const rig = await startRig();
    await rig.publish(named("child", [{ id: "stop", type: "fail", message: "no" }]));
    const steps = [
      { id: "tell", type: "emit", event: "seen" },
      { id: "pass", type: "call", automation: "child" },
    ];
    await rig.publish(onEvent({ event: "booked" }, steps));
    await rig.send(booked("ada", { subject: 17 }));
    await rig.send({ type: "booked" });
    await rig.post(`/v1/runs/${(await rig.runs("subject=17&automation=child"))[0].id}/start-again`);
    expect(subjectsOf(await rig.runs())).toEqual(["child 17", "child 17", "child null", "job 17", "job null"]);
    expect(subjectsOf((await rig.get("/v1/events?subject=17")).data)).toEqual([
      ...Array(3).fill("belfry.run.failed 17"),
      "booked 17",
      "seen 17",
    ]);
    expect((await rig.get("/v1/run-count?subject=17")).count).toBe(3);
    expect((await rig.get("/v1/event-count?subject=17&type=seen")).count).toBe(1);
    expect((await rig.post("/v1/bulk", { action: "retry", filter: { subject: "17" }, dry_run: true })).total).toBe(3);
  });

  it("comes from a start, a keyed schedule, its backfill and a source", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ keyed: true, repeat: "hour" }));
    await rig.start({ key: "k", subject: "by hand" });
    await rig.succeed("PUT", "/v1/automations/job/schedules/k", { subject: "first" });
    expect((await rig.succeed("PUT", "/v1/automations/job/schedules/k", { subject: "own" })).subject).toBe("own");
    await rig.post("/v1/automations/job/backfills", { key: "k", from: at("07:00"), to: at("07:30") });
    await rig.skipFor("1h");
    expect(subjectsOf(await rig.runs())).toEqual(["job by hand", "job own", "job own"]);
    const { path } = await rig.succeed("PUT", "/v1/sources/shop", { type: "paid", subject: "c-{{ body.customer }}" });
    await rig.post(path, { customer: 7 });
    expect(subjectsOf((await rig.get("/v1/events")).data)).toEqual(["paid c-7"]);
    expect((await rig.request("POST", path, { customer: null })).body.detail).toMatch(
      /^subject: .* cannot be part of a subject/,
    );
  });

  it("is mapped by the settings, in the preview too, and a run whose mapping fails replaces no other", async () => {
    const rig = await startRig();
    const automation = onEvent({ event: "booked" }, [pause("1d")], {
      settings: { subject: "{{ trigger.data.name }}", overlap: "replace" },
    });
    await rig.publish(automation);
    await rig.send(booked("ada"));
    await rig.send(booked("bob", { data: { name: "" } }));
    await rig.send(booked("ada", { id: "broken", data: {} }));
    expect(await rig.runs()).toMatchObject([
      { subject: "customer-ada", status: "failed", error: { message: expect.stringMatching(/^The run's subject: /) } },
      { subject: "customer-bob", status: "waiting" },
      { subject: "ada", status: "waiting" },
    ]);
    expect((await rig.post("/v1/preview", { automation, key: "k", data: { name: "cy" } })).subject).toBe("cy");
    expect((await rig.post("/v1/preview", { automation, key: "k", subject: "own", data: { name: "" } })).subject).toBe(
      "own",
    );
  });

  it("is refused with its place and the fix", async () => {
    const rig = await startRig();
    for (const [subject, message] of [
      ["", /^subject: A subject is one line/],
      ["..", /^subject: A subject cannot be/],
    ])
      expect((await rig.request("POST", "/v1/events", { type: "a", subject })).body.detail).toMatch(message);
    for (const [subject, fix] of [
      ["{{ event.data.a }}", /Use trigger.data/],
      ["{{ run.id }}", /Only run.key/],
      ["{{ secrets.A }}", /known only/],
    ]) {
      const { problems } = await rig.post("/v1/check", manual([NOTE], { settings: { subject } }));
      expect(problems).toMatchObject([{ path: "settings.subject", message: expect.stringMatching(fix) }]);
    }
    await rig.publish(manual([NOTE]));
    const start = (subject) => rig.request("POST", "/v1/automations/job/runs", { subject }, { "idempotency-key": "1" });
    expect([(await start("a")).status, (await start("b")).body.code]).toEqual([202, "idempotency_key_reused"]);
  });
});

describe("a subject's timeline", () => {
  it("has its events, its messages and a plan that comes true", async () => {
    const rig = await startMailRig();
    await rig.publish(REMINDER);
    await rig.publish(scheduled({ keyed: true, cron: "0 10 * * 5" }, [NOTE], { name: "digest" }));
    await rig.succeed("PUT", "/v1/automations/digest/schedules/k", { subject: "customer-ada" });
    await rig.send(booked("ada"));
    await rig.send(booked("bob"));
    await rig.publish({ ...REMINDER, steps: [NOTE] });
    const before = await rig.get("/v1/subjects/customer-ada");
    expect(lines(before)).toEqual([
      "03T08:00 done booked",
      "03T08:00 done reminder started",
      "03T08:00 done “Booked” to ada@example.com",
      "04T08:00 planned “Tomorrow” to ada@example.com",
      "04T08:00 planned reminder ends",
      "07T10:00 planned Its schedule starts digest",
    ]);
    const planned = before.timeline[3];
    expect(planned).toMatchObject({
      kind: "message",
      note: "Unless called_off comes first.",
      content: { text: "Dear ada" },
    });
    expect(JSON.stringify(before)).not.toContain("bob");
    expect(rig.sent).toHaveLength(2);
    await rig.skipFor("1d", "6h");
    const { timeline } = await rig.get("/v1/subjects/customer-ada");
    expect(timeline[3]).toEqual({ ...planned, status: "done", note: null });
    expect(await rig.get("/v1/subjects/nobody")).toMatchObject({ timeline: [], runs: [], schedules: [] });
  });

  it("plans with the events that have come early, and shows those that have no subject of their own", async () => {
    const rig = await startMailRig();
    const steps = [
      pause("1h"),
      { id: "payment", type: "wait", event: "paid", timeout: "1d", on_timeout: "dun" },
      { ...mail("thank", "Thanks"), next: "end" },
      mail("dun", "Please pay"),
    ];
    await rig.publish(
      onEvent({ event: "booked" }, steps, { settings: { subject: "customer-{{ trigger.data.name }}" } }),
    );
    await rig.send(booked("ada", { subject: null }));
    expect((await planOf(rig))[0]).toMatchObject({
      step: "dun",
      at: "2027-05-04T09:00:30.000Z",
      note: "Unless paid comes first.",
    });
    await rig.send({ type: "paid", key: "visit-of-ada" });
    expect((await planOf(rig))[0]).toMatchObject({ step: "thank", at: at("09:00:30"), note: null });
    await rig.skipFor("1h");
    const { timeline } = await rig.get("/v1/subjects/customer-ada");
    expect(timeline.filter(({ kind }) => kind === "event").map(({ summary }) => summary)).toEqual(["booked", "paid"]);
  });

  it("plans through a child that is under way, one that is yet to start, and collected events", async () => {
    const rig = await startMailRig();
    await rig.publish(named("child", [pause("2h"), mail("tell", "From the child")]));
    const call = (id) => ({ id, type: "call", automation: "child", data: "{{ trigger.data }}" });
    const gather = { id: "gather", type: "collect", event: "booked", for: "1h" };
    await rig.publish(
      onEvent({ event: "booked" }, [
        gather,
        call("one"),
        call("two"),
        mail("last", "{{ size(steps.gather.events) }} visits"),
      ]),
    );
    await rig.send(booked("ada"));
    await rig.send(booked("ada", { id: "again" }));
    const messages = async () => lines({ timeline: (await planOf(rig)).filter(({ kind }) => kind === "message") });
    const expected = [
      "03T11:00 planned “From the child” to ada@example.com",
      "03T13:00 planned “2 visits” to ada@example.com",
      "03T13:00 planned “From the child” to ada@example.com",
    ];
    expect(await messages()).toEqual(expected);
    await rig.skipFor("90m");
    expect(await messages()).toEqual(expected);
  });

  it("tells what is being sent, what has failed and what cannot be foreseen, and masks tokens", async () => {
    const rig = await startMailRig();
    const use = { ...CALL, id: "use", json: { note: "{{ steps.call.body.access_token }}" }, retry: { attempts: 1 } };
    await rig.publish(manual([CALL, pause("1h"), use]));
    rig.onSend = () => {};
    await rig.start({ subject: "s" });
    expect((await rig.get("/v1/subjects/s")).timeline.map(({ kind, status }) => `${status} ${kind}`)).toEqual([
      "done start",
      "sending request",
      "planned end",
    ]);
    expect((await planOf(rig, "s"))[0].summary).toBe("job goes on in a way that cannot be foreseen");
    rig.sent[0].answer(200, {}, { access_token: "a-token-0123456789" });
    await rig.settle();
    expect(await planOf(rig, "s")).toMatchObject([{ step: "use" }, { kind: "end" }]);
    expect(JSON.stringify(await rig.get("/v1/subjects/s"))).not.toContain("a-token-0123456789");
    rig.onSend = (attempt) => attempt.answer(404);
    await rig.skipFor("1h");
    expect((await rig.get("/v1/subjects/s")).timeline).toContainEqual(
      expect.objectContaining({ step: "use", status: "failed" }),
    );
  });

  it("comes in pages that add up to the whole", async () => {
    const rig = await startMailRig();
    await rig.publish(REMINDER);
    for (let index = 0; index < 7; index++) {
      await rig.send(booked("ada", { id: index, key: index, subject: "a/b c?" }));
      await rig.runFor("1s");
    }
    const path = `/v1/subjects/${encodeURIComponent("a/b c?")}`;
    expect((await rig.get(`${path}?limit=2`)).runs).toHaveLength(2);
    const whole = await wholeSubject(({ cursor }) => rig.get(`${path}?limit=2${cursor ? `&cursor=${cursor}` : ""}`));
    expect(whole.runs).toHaveLength(7);
    expect(whole).toEqual(await rig.get(path));
  });
});

it("shows the events that a digest has collected", async () => {
  const rig = await startRig();
  const batch = { id: "batch", type: "collect", event: "comment", for: "1h" };
  await rig.publish(onEvent({ event: "comment" }, [batch], { settings: { subject: "{{ run.key }}" } }));
  for (const key of ["ada", "ada", "bob", "ada"]) await rig.send({ type: "comment", key });
  expect((await rig.get("/v1/subjects/ada")).timeline.filter(({ kind }) => kind === "event")).toHaveLength(3);
});

it("plans a parent's next step for when its children end, whatever their subjects", async () => {
  const rig = await startRig();
  await rig.publish(named("child", [pause("1h")], { settings: { subject: "{{ trigger.data }}" } }));
  await rig.publish(manual([{ id: "all", type: "call", automation: "child", each: ["ada", "bob"] }, CALL]));
  await rig.start({ subject: "campaign" });
  const { timeline } = await rig.get("/v1/subjects/campaign");
  expect(timeline.find(({ kind }) => kind === "request")).toMatchObject({ status: "planned", at: at("09:00:30") });
});
