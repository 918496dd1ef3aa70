import { expect, test } from "vitest";
import { hour, NOTE, previewOf, problemsOf } from "../../../test/support/previews.ts";

const wait = (fields = {}) => ({ id: "answer", type: "wait", event: "paid", timeout: "10h", ...fields });
const delay = (duration, fields = {}) => ({ id: "pause", type: "delay", for: duration, ...fields });
const paid = (at, data = {}, key = "k") => ({ at: hour(at), type: "paid", key, data });
const run = (steps, ...events) => previewOf({ steps }, { key: "k", events });
const ids = ({ steps }) => steps.map(({ id }) => id);

test("it takes the earliest event with its type and key that passes the condition", () => {
  const events = [paid(1, { n: 9 }, "other"), paid(2, { n: 1 }), paid(3), paid(4, { n: 7 }), paid(5, { n: 8 })];
  expect(run([wait({ where: "event.data.n > 5" })], ...events).steps).toMatchObject([
    { finished_at: hour(4), output: { type: "paid", key: "k", data: { n: 7 } } },
  ]);
});

test("an event that came before the step counts, once", () => {
  const { steps } = run([delay("2h"), wait(), wait({ id: "again" })], paid(1));
  expect(steps.slice(1)).toMatchObject([
    { finished_at: hour(2), output: { type: "paid" } },
    { finished_at: hour(12), output: null },
  ]);
});

test("a timeout beats an event of the same instant, and ends the run unless it has a path", () => {
  expect(run([wait(), NOTE], paid(10))).toMatchObject({ status: "succeeded", steps: [{ output: null }] });
  expect(ids(run([wait({ next: "end", on_timeout: "note" }), NOTE]))).toEqual(["answer", "note"]);
});

test("after a timeout, has() tells that there is no output, and reading it says why", () => {
  const after = (message, ...events) => run([wait({ on_timeout: "note" }), { ...NOTE, message }], ...events);
  expect(after("{{ has(steps.answer.type) }}", paid(1)).steps[1].output).toEqual({ message: "true" });
  expect(after("{{ has(steps.answer.type) }}").steps[1].output).toEqual({ message: "false" });
  expect(after("{{ steps.answer.key }}").error.message).toContain("steps.answer.key is missing. That step timed out");
});

test("without a timeout it lasts until the deadline", () => {
  expect(run([wait({ timeout: undefined })])).toMatchObject({ status: "expired", finished_at: hour(720) });
});

test("its own key replaces the run's, and with neither it fails", () => {
  expect(run([wait({ key: "{{ run.key }}-2" })], paid(1), paid(2, {}, "k-2")).finished_at).toBe(hour(2));
  expect(previewOf({ steps: [wait()] })).toMatchObject({ status: "failed", error: { code: "missing_key" } });
});

test.each([
  [{ event: undefined }, /^invalid_field steps\[0\].event/],
  [{ event: [] }, /event: List 1 to 50/],
  [{ event: "order.*" }, /event: .*no wildcard/],
  [{ event: "belfry.run.faild" }, /Did you mean "belfry.run.failed"/],
  [{ timeout: 12 }, /^invalid_duration steps\[0\].timeout/],
  [{ timeout: undefined, on_timeout: "end" }, /on_timeout: .*never taken without a "timeout"/],
  [{ on_timeout: "nowhere" }, /^unknown_step steps\[0\].on_timeout/],
  [{ on_timeout: "answer" }, /^cycle/],
  [{ key: "{{ event.key }}" }, /^invalid_expression steps\[0\].key/],
  [{ where: "secrets.TOKEN == event.key" }, /^invalid_expression steps\[0\].where/],
])("%j is refused", (fields, problem) => {
  expect(problemsOf({ steps: [wait(fields)] })).toEqual([expect.stringMatching(problem)]);
});

test("a timeout counts toward the time limit on its own path only", () => {
  const codes = (fields) => problemsOf({ steps: [wait(fields), delay("20d")] }).map((each) => each.split(" ")[0]);
  expect(codes({ timeout: "20d" })).toEqual([]);
  expect(codes({ timeout: "20d", on_timeout: "pause" })).toEqual(["may_exceed_time_limit"]);
  expect(codes({ timeout: "20d", next: "end", on_timeout: "pause" })).toEqual(["may_exceed_time_limit"]);
  expect(codes({ timeout: "30d" })).toEqual(["may_exceed_time_limit"]);
  expect(codes({ timeout: "{{ trigger.data.long }}", on_timeout: "pause" })).toEqual([]);
});
