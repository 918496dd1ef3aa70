import { expect, test } from "vitest";
import { previewOf, problemsOf } from "../../../test/support/previews.ts";

const emit = (fields) => ({ steps: [{ id: "tell", type: "emit", event: "due", ...fields }] });
const emitted = (fields, data = {}) => previewOf(emit(fields), { key: "k", data }).steps[0];
const EACH = { each: "{{ trigger.data }}" };

test("one event has the run's key and no data, unless it is given them", () => {
  expect(emitted({})).toMatchObject({ input: { events: [{ type: "due", key: "k", data: {} }] }, output: { count: 1 } });
  expect(emitted({ key: "x", data: { n: "{{ 1 + 1 }}" } }).input.events).toEqual([
    { type: "due", key: "x", data: { n: 2 } },
  ]);
});

test("each item is the data of an event with no key, unless they are mapped", () => {
  expect(emitted(EACH, ["{{ run.id }}"]).input.events).toEqual([{ type: "due", key: null, data: "{{ run.id }}" }]);
  expect(emitted({ ...EACH, event: "due.{{ item }}", key: "{{ item }}", data: {} }, [1, "b"])).toMatchObject({
    input: {
      events: [
        { type: "due.1", key: "1" },
        { type: "due.b", key: "b" },
      ],
    },
    output: { count: 2 },
  });
  expect(emitted(EACH, []).output).toEqual({ count: 0 });
});

test.each([
  [EACH, { a: 1 }, '"each" needs a list'],
  [EACH, Array(10_001).fill(0), "10,001 items, and the limit is 10,000"],
  [{ ...EACH, key: "{{ item.id }}" }, [{ id: 1 }, {}], "Item 2: "],
  [{ event: "{{ trigger.data }}" }, "belfry.run.failed", "Belfry's own"],
])("%j fails on unfit data, and says why", (fields, data, message) => {
  expect(emitted(fields, data)).toMatchObject({
    status: "failed",
    error: { message: expect.stringContaining(message) },
  });
});

test.each([
  [{ event: "belfry.run.failed" }, /event: .*Belfry's own/],
  [{ each: "trigger.data.items" }, /each: Expected a list, or one expression/],
  [{ key: "{{ item.id }}" }, /^invalid_expression steps\[0\].key/],
  [{ each: "{{ item.parts }}" }, /^invalid_expression steps\[0\].each/],
  [{ data: { token: "{{ secrets.TOKEN }}" } }, /^invalid_expression steps\[0\].data.token/],
])("%j is refused", (fields, problem) => {
  expect(problemsOf(emit(fields))).toEqual([expect.stringMatching(problem)]);
});
