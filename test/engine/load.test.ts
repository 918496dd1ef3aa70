// What holds when there is more to do than one commit takes. Order stands in for time, since the clock is simulated.
import { request } from "node:http";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { API_KEY, at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const call = (name) => ({ ...CALL, url: `https://example.com/${name}`, json: { n: "{{ trigger.data.n }}" } });
const namesSent = (rig) => rig.sent.map(({ input }) => input.url.split("/").at(-1));
const events = (type, length) => Array.from({ length }, (_, n) => ({ type, data: { n } }));
const inject = (rig, url, payload) =>
  rig.app.inject({ method: "POST", url, payload, headers: { authorization: `Bearer ${API_KEY}` } });

describe("a burst", () => {
  it("holds up no other automation, whether due with it or after it, and each keeps its order", async () => {
    const rig = await startRig();
    const delays = { first: "1m", second: "1m", beside: "1m", later: "61s" };
    for (const [name, delay] of Object.entries(delays))
      await rig.publish(onEvent({ event: name }, [pause(delay), call(name)], { name }));
    for (const [name, count] of Object.entries({ first: 1000, second: 300, beside: 1, later: 1 }))
      await rig.post("/v1/events", events(name, count));
    await rig.skipTo(at("08:02"));

    const names = namesSent(rig);
    expect(names).toHaveLength(1302);
    expect(Math.max(names.indexOf("beside"), names.indexOf("later"))).toBeLessThan(100);
    for (const name of ["first", "second"]) {
      const order = rig.sent.filter((_, index) => names[index] === name).map(({ input }) => input.json.n);
      expect(order).toEqual(order.toSorted((a, b) => a - b));
    }
  });

  it("catches up after its endpoint was slow, and then writes a run only as it wakes and as it ends", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked" }, [pause("1m"), CALL]));
    for (const _ of [1, 2]) await rig.post("/v1/events", events("booked", 1000));
    const runsThatAre = async (status) =>
      (await rig.store.read.runs.list({ workspaceId: 1, statuses: [status] }, { limit: 2000 })).items;
    // The endpoint answers nothing until 200 runs are queued for a slot.
    const answerAtOnce = rig.onSend;
    rig.onSend = () => undefined;
    const { batch } = rig.store;
    const queued = new Set();
    rig.store.batch = async (work) => {
      const result = await batch(work);
      for (const { id } of await runsThatAre("queued")) queued.add(id);
      if (rig.onSend !== answerAtOnce && (await runsThatAre("queued")).length >= 200) {
        rig.onSend = answerAtOnce;
        for (const attempt of rig.sent) attempt.answer(200);
      }
      return result;
    };
    await rig.skipTo(at("08:02"));

    expect(await runsThatAre("succeeded")).toHaveLength(2000);
    expect(queued.size).toBeGreaterThanOrEqual(200);
    expect(queued.size).toBeLessThan(600);
  });

  it("of schedules starts each once, and skips just those that are still running", async () => {
    const rig = await startRig();
    const automations = Array.from({ length: 250 }, (_, n) =>
      scheduled({ repeat: "minute" }, n % 10 === 0 ? [pause("1h")] : [NOTE], { name: `job-${n}` }),
    );
    await rig.post("/v1/publish", { automations });
    await rig.runTo(at("08:02:01"));
    expect(await rig.runs()).toHaveLength(475);
    expect((await rig.ticks("job-240")).map(({ outcome }) => outcome)).toEqual(["started", "overlap"]);
    expect((await rig.ticks("job-241")).map(({ outcome }) => outcome)).toEqual(["started", "started"]);
  });
});

describe("overload", () => {
  it("refuses starts past the limit, stores just the others, and wakes a due run ahead of them", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1h")]));
    await rig.publish(manual([pause("1s"), CALL], { name: "timely" }));
    await rig.start({}, "timely");
    let answered = 0;
    let answeredBeforeWake: number | undefined;
    rig.onSend = (attempt) => {
      answeredBeforeWake = answered;
      attempt.answer(200);
    };

    const starts = Array.from({ length: LIMITS.requestsWaiting + 10 }, () =>
      rig.engine.runs.start(1, "job", {}).then(() => answered++),
    );
    const settled = Promise.allSettled(starts);
    await rig.skipTo(at("08:00:31"));
    expect((await settled).filter(({ status }) => status === "rejected")).toHaveLength(10);
    expect((await rig.totals()).waiting).toBe(LIMITS.requestsWaiting);
    expect(answeredBeforeWake).toBeLessThan(LIMITS.requestsWaiting / 2);
  });

  it("answers 503 with Retry-After while too many wait, and 202 again afterwards", async () => {
    const rig = await startRig();
    // Stands for a slow commit.
    const commit = { end: undefined };
    const slow = rig.store.write(() => new Promise((end) => Object.assign(commit, { end })));
    await expect.poll(() => commit.end).toBeDefined();
    const waiting = Array.from({ length: LIMITS.requestsWaiting }, () => rig.engine.events.send([]));
    const refused = await inject(rig, "/v1/events", { type: "booked" });
    commit.end();
    await Promise.all([slow, ...waiting]);

    expect([refused.statusCode, refused.headers["retry-after"], refused.json().code]).toEqual([503, "1", "overloaded"]);
    expect((await rig.get("/v1/events?type=booked")).data).toEqual([]);
    expect((await rig.request("POST", "/v1/events", { type: "booked" })).status).toBe(202);
  });

  it("serves a crowd of requests over many turns of the event loop, in order, and another route's among the first", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1h")]));
    // Each request takes a millisecond.
    let elapsedMs = 0;
    const now = vi.spyOn(performance, "now").mockImplementation(() => elapsedMs++);
    onTestFinished(() => now.mockRestore());
    const [starts, sends] = [vi.spyOn(rig.engine.runs, "start"), vi.spyOn(rig.engine.events, "send")];

    const numbers = Array.from({ length: 200 }, (_, n) => n);
    const answers = numbers.map((n) => inject(rig, "/v1/automations/job/runs", { data: { n } }));
    answers.push(inject(rig, "/v1/events", { type: "booked" }));
    expect(new Set((await Promise.all(answers)).map(({ statusCode }) => statusCode))).toEqual(new Set([202]));
    expect(starts.mock.calls.map(([, , { data }]) => data.n)).toEqual(numbers);
    expect(sends.mock.invocationCallOrder[0]).toBeLessThan(starts.mock.invocationCallOrder[50]);
  });

  it("refuses a large body before reading it while others fill the room, and frees that of one who hangs up", async () => {
    const rig = await startRig();
    const url = `${await rig.app.listen({ host: "127.0.0.1", port: 0 })}/v1/events`;
    onTestFinished(() => rig.app.close());
    const headers = { authorization: `Bearer ${API_KEY}` };
    const uploads = Array.from({ length: LIMITS.bodyBytesHeld / LIMITS.eventBatchBytes }, () =>
      request(url, { method: "POST", headers: { ...headers, "content-length": LIMITS.eventBatchBytes } }),
    );
    for (const upload of uploads) upload.on("error", () => undefined).write("[");
    const post = async (characters) => {
      const body = JSON.stringify({ type: "booked", data: "x".repeat(characters) });
      return (await fetch(url, { method: "POST", headers, body })).status;
    };

    await expect.poll(() => post(100_000)).toBe(503);
    expect(await post(100)).toBe(202);
    for (const upload of uploads) upload.destroy();
    await expect.poll(() => post(100_000)).toBe(202);
  });
});
