import { describe, expect, it } from "vitest";
import { unknownOutcome } from "../../src/actions/failure.ts";
import { LIMITS } from "../../src/core/limits.ts";
import { MINUTE } from "../../src/core/time/units.ts";
import { at, CALL, manual, scheduled, startRig } from "../support/rig.ts";

const down = (attempt) => attempt.answer(503);
const unanswered = (limit) => (attempt) => attempt.resolve(unknownOutcome("timeout", "No answer.", limit));
const status = (code, headers) => (attempt) => attempt.answer(code, headers);

/** Each attempt gets the next of the answers, and the last is repeated. */
async function rigFor(definition, answers) {
  const rig = await startRig();
  rig.onSend = (attempt) => answers[Math.min(rig.sent.length, answers.length) - 1](attempt);
  await rig.publish(definition);
  return rig;
}

async function toEnd(rig, id) {
  for (let run = await rig.run(id); ; run = await rig.run(id)) {
    if (run.status !== "waiting") return run;
    await rig.skipTo(run.wake_at);
  }
}

async function runWith(retry, ...answers) {
  const rig = await rigFor(manual([{ ...CALL, retry }]), answers);
  const run = await toEnd(rig, (await rig.start({})).id);
  return { rig, run, times: rig.sent.map((attempt) => attempt.at) };
}

describe("without retry.attempts, an action", () => {
  it("is tried for an hour, with waits of at most ten minutes, and for another after a retry", async () => {
    const { rig, run, times } = await runWith(undefined, down);
    const waits = times.slice(1).map((time, index) => Date.parse(time) - Date.parse(times[index]));
    expect(Math.max(...waits)).toBeLessThanOrEqual(10 * MINUTE);
    expect(run).toMatchObject({ finished_at: at("09:00:30"), error: { code: "http_status" } });
    expect([times.at(-1), run.steps[0].reasons]).toEqual([at("09:00:30"), ["No more attempts are made after 1 hour."]]);
    await rig.post(`/v1/runs/${run.id}/retry`);
    expect((await toEnd(rig, run.id)).finished_at).toBe(at("10:00:30"));
  });

  it.each([
    [{ backoff: "2h" }, down, 5],
    [undefined, status(429, { "retry-after": "7200" }), 5],
    [undefined, status(429, { "retry-after": "700" }), 7],
    [{ backoff: "1ms", max_backoff: "1ms" }, down, LIMITS.attempts],
  ])("with %j keeps the waits that were asked for (%#)", async (retry, answer, attempts) => {
    expect((await runWith(retry, answer)).times).toHaveLength(attempts);
  });

  it.each([5, 2])("makes at most %i attempts of unknown outcome, among others", async (limit) => {
    const { run } = await runWith(undefined, unanswered(limit), down, down, down, down, unanswered(limit));
    const { attempts, reasons } = run.steps[0];
    expect([attempts.length, attempts.filter((each) => each.is_outcome_unknown).length]).toEqual([limit + 4, limit]);
    expect(reasons).toEqual([`No more attempts are made, since ${limit} may have taken effect already.`]);
  });

  it("loses none of its hour to a delay's window", async () => {
    const quiet = { id: "quiet", type: "delay", window: { timezone: "UTC", from: "08:00", to: "08:01" } };
    const rig = await rigFor(manual([quiet, CALL]), [...Array(8).fill(down), status(200)]);
    const run = await toEnd(rig, (await rig.start({})).id);
    expect(run.status).toBe("succeeded");
    expect(run.finished_at > "2027-05-06").toBe(true);
  });
});

it.each([
  [1, down],
  [3, unanswered(2)],
  [20, down],
])("retry.attempts of %i means that many, whatever their outcome and time", async (attempts, answer) => {
  expect((await runWith({ attempts }, answer)).times).toHaveLength(attempts);
});

describe("a scheduled run that keeps failing", () => {
  const everyQuarter = (steps = [CALL], more = {}) => scheduled({ cron: "*/15 * * * *" }, steps, more);
  const firstRun = async (rig) => rig.run((await rig.ticks())[0].run_id);

  it("makes five attempts, and costs no tick of a minute", async () => {
    const rig = await rigFor(scheduled({ repeat: "minute" }, [CALL]), [down]);
    await rig.runTo(at("08:03:50"));
    expect((await rig.ticks()).map(({ outcome }) => outcome)).toEqual(["started", "started", "started"]);
    expect(rig.sent).toHaveLength(15);
  });

  it("makes its last attempt in time to end before the next occurrence", async () => {
    const rig = await rigFor(everyQuarter(), [(attempt) => attempt.at < at("08:29") && down(attempt)]);
    await rig.runTo(at("08:30"));
    const { finished_at, steps, error } = await firstRun(rig);
    expect([steps[0].attempts.at(-1).started_at, finished_at]).toEqual([at("08:29:28"), at("08:29:58")]);
    expect([error.code, steps[0].reasons]).toEqual(["timeout", [expect.stringContaining("next occurrence")]]);
    expect((await rig.outcomes()).at(-1)).toEqual([at("08:30"), "started"]);
  });

  it("gives up on an attempt that an outage has made late, with its last answer", async () => {
    const note = { id: "note", type: "log", message: "{{ steps.call.status }}" };
    const rig = await rigFor(everyQuarter([{ ...CALL, on_error: "note" }, note]), [down]);
    await rig.runTo(at("08:17"));
    await rig.restartAt(at("08:30:05"));
    const { steps } = await firstRun(rig);
    expect(steps).toMatchObject([{ status: "failed", error: { code: "http_status" } }, { input: { message: "503" } }]);
    expect(steps[0].attempts.at(-1).started_at < at("08:17")).toBe(true);
    expect((await rig.outcomes()).at(-1)).toEqual([at("08:30"), "started"]);
  });

  it("gives up on an attempt that waits for its rate", async () => {
    const rig = await rigFor(everyQuarter([CALL], { settings: { rate: { limit: 5, per: "1h" } } }), [down]);
    await rig.runTo(at("08:30"));
    expect(await firstRun(rig)).toMatchObject({ status: "failed", finished_at: at("08:29:29") });
    expect((await rig.outcomes()).at(-1)).toEqual([at("08:30"), "started"]);
  });

  it("goes past the occurrence with retry.attempts", async () => {
    const rig = await rigFor(everyQuarter([{ ...CALL, retry: { attempts: 12 } }]), [down]);
    await rig.runTo(at("08:30"));
    expect((await rig.outcomes()).at(-1)).toEqual([at("08:30"), "overlap"]);
  });
});

describe("a status that is usually final", () => {
  it.each([
    ["a 409 at first", [status(409)], "failed"],
    ["a 409 after an answer", [down, status(409)], "failed"],
    ["409s after no answer", [unanswered(5), status(409), status(409)], "succeeded"],
    [
      "a 409 after an interruption",
      [(attempt) => attempt.resolve({ outcome: "interrupted" }), status(409)],
      "succeeded",
    ],
    ["a 403", [status(403)], "failed"],
    ["a 403 with Retry-After", [status(403, { "retry-after": "0" })], "succeeded"],
  ])("%s", async (_what, answers, ending) => {
    expect((await runWith(undefined, ...answers, status(200))).run.status).toBe(ending);
  });

  it("a 403 is tried again no sooner than it says", async () => {
    const { times } = await runWith(undefined, status(403, { "retry-after": "60" }), status(200));
    expect(times).toEqual([at("08:00:30"), at("08:01:30")]);
  });
});
