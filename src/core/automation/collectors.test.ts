import { expect, test } from "vitest";
import { answerPreview } from "../foresight/preview.ts";
import { checkAutomation } from "./check.ts";

const BATCH = { id: "batch", type: "collect", event: "comment", for: "1h" };
const NOTE = { id: "note", type: "log", message: "here" };
const digest = (steps, settings = {}) => ({
  name: "job",
  trigger: { type: "event", event: "comment" },
  settings,
  steps,
});
const problems = (definition) => checkAutomation(definition, 0).problems.map(({ path, code }) => `${path} ${code}`);
const BRANCH = { id: "which", type: "branch", cases: [{ when: "true", next: "batch" }] };

test.each([
  ["settings.overlap", digest([BATCH], { overlap: "skip" })],
  ["settings.overlap", digest([BATCH], { overlap: "replace" })],
  ["steps[0]", digest([BRANCH, BATCH])],
  ["steps[0].on_error", digest([{ ...NOTE, on_error: "end" }, BATCH])],
  ["steps[0].timeout", digest([{ id: "w", type: "wait", event: "other", timeout: "1m" }, BATCH])],
  ["steps[0].not_after", digest([{ id: "d", type: "delay", for: "1m", not_after: "{{ now }}" }, BATCH])],
  ["steps[1].event", digest([BATCH, { ...BATCH, id: "again" }])],
  ["steps[1].where", digest([NOTE, { ...BATCH, where: "steps.note.message == 'x'" }])],
])("what could lose an event of the trigger's type is refused at %s", (path, definition) => {
  expect(problems(definition)).toEqual([`${path} invalid_collect`]);
  expect(problems({ ...definition, trigger: { type: "event", event: "opened" } })).toEqual([]);
});

test("other steps may come before it, and branches after it", () => {
  const after = { ...BRANCH, cases: [{ when: "steps.batch.count > 1", next: "end" }] };
  expect(problems(digest([{ ...NOTE, on_error: "batch" }, BATCH, after], { overlap: "queue" }))).toEqual([]);
});

test("it needs an end", () => {
  const { for: _for, ...endless } = BATCH;
  expect(problems(digest([endless]))).toEqual(["steps[0] invalid_field"]);
  expect(() => answerPreview({ automation: digest([endless]) }, 0)).toThrow('"quiet" or "max"');
  expect(problems(digest([{ ...endless, max: 5 }]))).toEqual([]);
});

test.each(["comment", "opened"])("a preview collects the supposed events, after the trigger %s", (event) => {
  const automation = { ...digest([{ ...BATCH, quiet: "10m" }]), trigger: { type: "event", event } };
  const events = [
    [9, "ada"],
    [12, "bob"],
    [18, "ada"],
    [28, "ada"],
  ].map(([n, key]) => ({
    at: new Date(n * 60_000).toISOString(),
    type: "comment",
    key,
    data: { n },
  }));
  const { steps, finished_at } = answerPreview({ automation, key: "ada", data: { n: 0 }, events }, 0);

  expect(steps[0].output.events.map(({ data }) => data.n)).toEqual(event === "comment" ? [0, 9, 18] : [9, 18]);
  expect(finished_at).toBe("1970-01-01T00:28:00.000Z");
});
