import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkAutomation } from "../automation/check.ts";
import { parseJson } from "../json-text.ts";
import { Refusal } from "../problem.ts";
import { judgeResponse } from "../steps/http/response.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../time/units.ts";
import { LEASE_MS } from "./attempts.ts";
import { newRun } from "./opening.ts";
import { attemptInFlight, dueAtOf, isActive, wakeAtOf } from "./run.ts";
import { abandon, endsBy, transition } from "./transition.ts";
import { runView, viewRun } from "./view.ts";

const START = Date.parse("2027-03-01T00:00Z");
const call = { id: "call", type: "http", url: "https://example.com", json: { at: "{{ now }}" } };
const pause = { id: "pause", type: "delay", for: "1h" };
const say = (message = "here") => ({ id: "say", type: "log", message });

/** One run on a clock that the test moves. Between inputs it is kept as JSON, as the store keeps it. */
class Driver {
  now = START;
  history = [];
  vars = {};

  constructor(steps, { data = {}, time_limit } = {}) {
    const definition = { name: "a", trigger: { type: "manual" }, settings: { time_limit }, steps };
    this.automation = checkAutomation(definition, START).automation;
    const trigger = { type: "manual", data, scheduledAt: START };
    this.run = newRun({ id: "run_1", version: 1, key: null, trigger }, this);
  }

  send(type, fields) {
    const before = JSON.stringify(this.run);
    try {
      const { run, finished } = transition(this.run, { type, ...fields }, this);
      expect(JSON.stringify(this.run)).toBe(before);
      this.run = JSON.parse(JSON.stringify(run));
      this.history.push(...finished);
    } catch (error) {
      expect(JSON.stringify(this.run)).toBe(before);
      throw error;
    }
    return this;
  }

  after(ms) {
    this.now += ms;
    return this;
  }

  untilDue() {
    this.now = Math.max(this.now, dueAtOf(this.run));
    return this.send("timer");
  }

  answer(status, { of = attemptInFlight(this.run), headers = {}, body = null } = {}) {
    return this.send("result", { of, result: judgeResponse({ status, headers, body }, this.now), random: 0 });
  }

  get view() {
    return runView.parse(viewRun(this.run, this.history));
  }

  get path() {
    return this.view.steps.map(({ id, status }) => `${id} ${status}`);
  }

  get attempts() {
    return this.view.steps.flatMap(({ attempts }) => attempts.map(({ status }) => status));
  }
}

const start = (steps, options) => new Driver(steps, options).send("timer");

describe("a delay", () => {
  test("waits however short it is, and does not end early", () => {
    const run = start([{ ...pause, for: "1ms" }]);
    expect(run.send("timer").view).toMatchObject({ status: "waiting", waiting: { reason: "delay", step: "pause" } });
    expect(run.after(1).send("timer").run.status).toBe("succeeded");
  });

  test("that wakes late keeps its wake time, and the next counts from its own entry", () => {
    const run = start([pause, { ...pause, id: "again" }]);
    run.after(5 * HOUR).send("timer");
    expect(run.history[0]).toMatchObject({ wakeAt: START + HOUR, finishedAt: START + 5 * HOUR });
    expect(wakeAtOf(run.run)).toBe(START + 6 * HOUR);
  });

  test("can be woken now, or moved", () => {
    expect(start([pause]).send("wake").run.status).toBe("succeeded");
    expect(dueAtOf(start([pause]).send("wake", { at: START + DAY }).run)).toBe(START + DAY);
    expect(() => start([call]).send("wake")).toThrow("Only a waiting run");
  });

  test("is woken only at the step that the caller names", () => {
    const run = start([pause, { ...pause, id: "later" }]).send("wake", { step: "pause" });
    expect(() => run.send("wake", { step: "pause" })).toThrow(
      'not at the step "pause", and was left as it is. It is at "later".',
    );
    expect(dueAtOf(run.run)).toBe(START + HOUR);
    run.send("wake", { step: "later" });
    expect(() => run.send("wake", { step: "later" })).toThrow("Its status is succeeded.");
  });

  test("keeps the outputs that are still to be read, with their types, and no others", () => {
    const set = (id) => ({ id, type: "set", values: { n: "{{ 7 }}", at: "{{ now }}" } });
    const run = start([set("kept"), set("unread"), pause, say("{{ steps.kept.n / 2 }} {{ now - steps.kept.at }}")]);
    expect(run.run.progress.outputs.map(([id]) => id)).toEqual(["kept"]);
    expect(run.untilDue().history.at(-1).output).toEqual({ message: "3 1h" });
  });
});

describe("the deadline", () => {
  const until = (at) => ({ id: "pause", type: "delay", until: new Date(at).toISOString() });

  test("beats a wake time that equals it, which the run shows at once", () => {
    const run = start([until(START + 30 * DAY), say()]);
    expect(run.view.waiting).toMatchObject({ will_expire: true, until: run.view.deadline });
    expect(run.untilDue().run).toMatchObject({ status: "expired", finishedAt: START + 30 * DAY });
    expect(run.path).toEqual(["pause expired"]);
  });

  test("loses to a wake time just before it", () => {
    expect(start([until(START + 30 * DAY - 1)]).untilDue().run.status).toBe("succeeded");
  });

  test.each(["timer", "claim"])("lets nothing start on a late %s", (type) => {
    for (const run of [start([pause, say()]), start([call]), new Driver([say()])]) {
      expect(run.after(31 * DAY).send(type).run).toMatchObject({ status: "expired", finishedAt: START + 30 * DAY });
      expect([...run.history, ...run.attempts]).toEqual([]);
    }
  });

  test("ends a back-off", () => {
    const run = start([call], { time_limit: "1h" }).send("claim");
    run.answer(429, { headers: { "retry-after": "7200" } }).untilDue();
    expect(run.run).toMatchObject({ status: "expired", finishedAt: START + HOUR });
  });
});

describe("an action", () => {
  test("sends the same on every attempt, backs off, and fails after the last", () => {
    const run = start([{ ...call, retry: { attempts: 3 } }]);
    const { input } = run.run.progress.step;
    expect(run.send("claim").answer(503).view.waiting).toMatchObject({ reason: "retry" });
    expect(run.send("claim").attempts).toHaveLength(1);
    run.untilDue().send("claim").answer(503).untilDue().send("claim").answer(503);
    expect(run.run).toMatchObject({ status: "failed", finishedAt: START + 6 * SECOND, error: { code: "http_status" } });
    expect(run.run.progress.step.input).toEqual(input);
  });

  test("waits for Retry-After if that is longer than the back-off", () => {
    const run = start([call]).send("claim");
    expect(wakeAtOf(run.answer(429, { headers: { "retry-after": "90" } }).run)).toBe(START + 90 * SECOND);
  });

  test("that fails for good takes on_error, where the error and the response can be read", () => {
    const message = "{{ steps.call.error.code }} {{ steps.call.status }} {{ steps.call.body.why }}";
    const run = start([{ ...call, next: "end", on_error: "say" }, say(message)]).send("claim");
    expect(run.answer(404, { body: { why: "gone" } }).path).toEqual(["call failed", "say succeeded"]);
    expect(run.history[1].output.message).toBe("http_status 404 gone");
    expect(run.run).toMatchObject({ status: "succeeded", error: null });
  });

  test("keeps a number in the response that no double holds", () => {
    const run = start([call, say("{{ steps.call.body }}")]).send("claim");
    expect(run.answer(200, { body: parseJson("[1e999]") }).history[1].output.message).toBe("[1e999]");
  });

  test("is not claimed before the run has entered it", () => {
    expect(new Driver([call]).send("claim").view).toMatchObject({ status: "queued", steps: [{ attempts: [] }] });
  });

  test("is tried again after an interruption, which does not count as an attempt", () => {
    const run = start([{ ...call, retry: { attempts: 2 } }]);
    run.send("claim").untilDue().send("claim").answer(500).untilDue().send("claim").answer(200);
    expect(run.attempts).toEqual(["interrupted", "failed", "succeeded"]);
  });

  test("fails at the tenth interruption", () => {
    const run = start([call]);
    const statuses = Array.from({ length: 10 }, () => run.send("claim").untilDue().run.status);
    expect(statuses).toEqual([...Array(9).fill("queued"), "failed"]);
  });

  test("holds its lease while that is renewed", () => {
    const run = start([call]).send("claim");
    run.after(LEASE_MS - 1).send("renew", { of: attemptInFlight(run.run) });
    expect(run.after(LEASE_MS - 1).send("timer").run.status).toBe("running");
  });

  test("discards what a stale worker sends", () => {
    const run = start([call, { ...call, id: "second" }]).send("claim");
    const of = attemptInFlight(run.run);
    run.untilDue().answer(200, { of }).send("claim").answer(200, { of });
    expect(run.attempts).toEqual(["interrupted", "running"]);
    run.answer(200).send("claim").answer(200, { of });
    expect(run.path).toEqual(["call succeeded", "second running"]);
  });

  test.each([
    ["cancelled", (run) => run.send("cancel")],
    ["expired", (run) => run.untilDue()],
  ])("has its result recorded after the run has %s, and nothing follows", (status, end) => {
    const ended = () => end(start([call, say()], { time_limit: "5s" }).send("claim"));
    expect(ended().answer(200).view).toMatchObject({ status, steps: [{ output: { status: 200 } }] });
    const failed = ended().answer(503);
    expect(failed.view).toMatchObject({
      status,
      steps: [{ output: { status: 503 }, attempts: [{ status: "failed" }] }],
    });
    expect(dueAtOf(failed.run)).toBeNull();
  });
});

describe("a retry", () => {
  test("keeps the stored wake time", () => {
    const cancelled = () => start([say(), pause]).send("cancel");
    const early = cancelled().after(MINUTE).send("retry");
    expect(early.path).toEqual(["say succeeded", "pause waiting"]);
    expect(early.run).toMatchObject({ deadline: START + 30 * DAY, finishedAt: null });
    expect(wakeAtOf(early.run)).toBe(START + HOUR);
    expect(cancelled().after(DAY).send("retry").run.status).toBe("succeeded");
  });

  test("gives an action all its attempts anew, with the same request", () => {
    const run = start([{ ...call, retry: { attempts: 2 } }]);
    const { input } = run.run.progress.step;
    run.send("claim").answer(500).untilDue().send("claim").answer(500).after(HOUR).send("retry");
    expect(run.view).toMatchObject({ status: "queued", error: null, steps: [{ input, error: null, output: null }] });
    expect(run.send("claim").answer(500).run.status).toBe("waiting");
  });

  test("enters a step again whose fields could not be resolved", () => {
    const run = start([{ ...say(), id: "first" }, say("{{ vars.team }}")]);
    run.vars = { team: "ops" };
    expect(run.send("retry").path).toEqual(["first succeeded", "say succeeded"]);
    expect(run.history.map(({ position }) => position)).toEqual([0, 1]);
  });

  test("does not repeat an action that succeeded after the cancellation, or is still in flight", () => {
    const cancelled = () => start([call, say()]).send("claim").send("cancel");
    for (const run of [cancelled().answer(200).send("retry"), cancelled().send("retry").send("claim").answer(200)]) {
      expect(run.path).toEqual(["call succeeded", "say succeeded"]);
      expect(run.attempts).toEqual(["succeeded"]);
    }
  });

  test("is refused for an active or succeeded run, and from the deadline on", () => {
    const cancelled = start([pause]).send("cancel");
    expect(() => start([pause]).send("retry")).toThrow("This one is waiting");
    expect(() => start([say()]).send("retry")).toThrow("This one is succeeded");
    expect(() => cancelled.send("cancel")).toThrow("already ended");
    expect(() => cancelled.after(30 * DAY).send("retry")).toThrow("has passed");
  });
});

describe("a run ends by an instant", () => {
  const endsAfter = (ms, steps, options) => {
    const driver = start(steps, options).after(ms);
    return endsBy(driver.run, driver.now, driver);
  };

  test("if it has only to wake and end", () => {
    expect(endsAfter(HOUR, [pause, say()])).toBe(true);
    expect(endsAfter(HOUR - 1, [pause, say()])).toBe(false);
    expect(endsAfter(HOUR, [pause, call])).toBe(false);
    expect(endsAfter(3 * HOUR, [pause, { ...pause, id: "again" }])).toBe(false);
  });

  test("if all its waiting lies in the past", () => {
    expect(endsAfter(3 * HOUR, [pause, { id: "again", type: "delay", until: "2027-03-01T02:00Z" }])).toBe(true);
  });

  test("if it has only to expire", () => {
    expect(endsAfter(2 * HOUR, [pause, call], { time_limit: "2h" })).toBe(true);
  });
});

test("an abandoned run has failed and is never due again", () => {
  const run = abandon(start([call]).send("claim").run, { code: "broken", message: "Broken." }, START);
  expect(run).toMatchObject({ status: "failed", progress: { step: { status: "failed" } } });
  expect(dueAtOf(run)).toBeNull();
});

test("in any order of inputs, no step finishes twice or starts past the deadline, and the run ends", () => {
  const moves = [
    ...["timer", "claim", "claim", "cancel", "wake", "retry"].map((type) => (run) => run.send(type)),
    ...[200, 200, 404, 503].map((status) => (run) => attemptInFlight(run.run) && run.answer(status)),
    ...[SECOND, LEASE_MS, HOUR].map((ms) => (run) => run.after(ms)),
  ];
  const steps = [{ ...call, on_error: "pause" }, pause, { ...call, id: "second" }, say("{{ steps.call.status }}")];
  const holds = (sequence) => {
    const run = new Driver(steps, { time_limit: "4h" });
    for (const move of sequence) {
      try {
        move(run);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
    for (let round = 0; round < 5 && dueAtOf(run.run) !== null; round++) run.untilDue();
    expect(isActive(run.run)).toBe(false);
    expect(run.attempts).not.toContain("running");
    const { steps: entered, deadline } = run.view;
    expect(entered.map(({ id }) => id)).toEqual(steps.slice(0, entered.length).map(({ id }) => id));
    const starts = entered.flatMap((step) => [step, ...step.attempts]);
    expect(starts.filter(({ started_at }) => started_at >= deadline)).toEqual([]);
  };
  const sequences = fc.array(fc.constantFrom(...moves), { maxLength: 60, size: "max" });
  fc.assert(fc.property(sequences, holds), { seed: 1, numRuns: 300 });
});
