import { expect, test } from "vitest";
import { moveStep } from "./edits.ts";
import { movesOf, strandsStart } from "./moves.ts";
import { exitsOf } from "./paths.ts";

const log = (id, more = {}) => ({ id, type: "log", ...more });
const stop = { id: "stop", type: "fail" };
const LINE = [log("a"), log("b"), log("c")];
const HANDLED = [log("a", { on_error: "h" }), log("b", { next: "end" }), log("h")];

function moved(steps, index, side) {
  const onto = movesOf({ steps }, index)[side];
  return onto && moveStep({ steps }, index, onto).definition.steps;
}

test.each([
  [LINE, 1, "up", [log("b"), log("a"), log("c")]],
  [LINE, 0, "down", [log("b"), log("a"), log("c")]],
  [LINE, 2, "up", [log("a"), log("c"), log("b")]],
  [HANDLED, 0, "down", [log("b"), log("a", { on_error: "h", next: "end" }), log("h")]],
  [[log("a", { on_error: "b" }), log("b"), log("c")], 0, "down", [log("b"), log("a", { on_error: "c" }), log("c")]],
  [[log("a", { on_error: "b" }), log("b"), log("c")], 2, "up", [log("a", { on_error: "c" }), log("c"), log("b")]],
  [LINE, 0, "up", undefined],
  [LINE, 2, "down", undefined],
  [HANDLED, 2, "up", undefined],
  [HANDLED, 1, "down", undefined],
  [[log("a"), stop], 1, "up", undefined],
  [[log("a"), stop], 0, "down", undefined],
])("in %j, step %i goes %s", (steps, index, side, expected) => {
  expect(moved(steps, index, side)).toEqual(expected);
});

test("a step moves onto a side path", () => {
  const { definition, focus } = moveStep({ steps: HANDLED }, 1, [{ from: 0, field: ["on_error"] }]);
  expect(definition.steps).toEqual([log("a", { on_error: "b", next: "end" }), log("b"), log("h")]);
  expect(focus).toBe(1);
});

test("a first step with no next one neither moves nor goes unasked", () => {
  const definition = { steps: [log("a", { next: "end", on_error: "h" }), log("h")] };
  expect(exitsOf(definition).filter(movesOf(definition, 0).canGoOn)).toEqual([]);
  expect([strandsStart(definition, 0), strandsStart(definition, 1)]).toEqual([true, false]);
  expect([strandsStart({ steps: HANDLED }, 0), strandsStart({ steps: [stop] }, 0)]).toEqual([false, false]);
});
