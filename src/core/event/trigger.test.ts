import { expect, test } from "vitest";
import { previewOf, problemsOf } from "../../../test/support/previews.ts";

const on = (fields) => ({ trigger: { type: "event", event: ["placed", "changed"], sample: { order: 17 }, ...fields } });

test("the run takes the event's key, unless the trigger maps one", () => {
  expect(previewOf(on({}), { key: "k" })).toMatchObject({
    key: "k",
    trigger: { event: "placed", data: { order: 17 } },
  });
  expect(previewOf(on({ key: "{{ event.data.order }}" }), { key: "k" }).key).toBe("17");
  expect(previewOf(on({ key: "{{ trigger.data.order }}" }), { data: { order: "" } }).key).toBeNull();
});

test("a key that cannot be computed fails the run before its first step", () => {
  expect(previewOf(on({ key: "{{ event.data.id }}" }))).toMatchObject({
    status: "failed",
    steps: [],
    error: { message: expect.stringMatching(/^The trigger's key: .*event.data.id is missing/) },
  });
});

test.each([
  ["event.data.order == 17", []],
  ["event.data.order > 17", [expect.stringContaining("does not pass")]],
  [
    "event.data.total > 17",
    [
      expect.stringContaining("sample has no event.data.total"),
      expect.stringMatching(/would start no run.*event.data.total is missing/),
    ],
  ],
])("a preview says whether its data passes %s", (where, messages) => {
  expect(previewOf(on({ where })).problems.map(({ message }) => message)).toEqual(messages);
});

test.each([
  [{ event: "placed, changed" }, /trigger.event: .*comma/],
  [{ event: ["placed", 5] }, /trigger.event\[1\]: 5 is not an event type/],
  [{ event: "belfry.overdue" }, /trigger.event: Belfry never emits/],
  [{ where: "event.data.total >" }, /^invalid_expression trigger.where/],
  [{ where: "steps.note.message == 'a'" }, /^invalid_expression trigger.where/],
  [{ where: "event.dta.total > 1" }, /trigger.where: .*Did you mean "data"/],
  [{ key: "{{ run.id }}" }, /^invalid_expression trigger.key/],
])("%j is refused", (fields, problem) => {
  expect(problemsOf(on(fields))).toEqual([expect.stringMatching(problem)]);
});
