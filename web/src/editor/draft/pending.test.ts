import { expect, test } from "vitest";
import { deleteStep, insertStep, moveStep } from "./edits.ts";
import { withField } from "./fields.ts";
import { NEXT } from "./paths.ts";
import { carryPending } from "./pending.ts";
import { renameStep } from "./rename.ts";

const cases = [{ when: "true" }, { when: "false" }];
const definition = { steps: [{ id: "a" }, { id: "b", cases }, { id: "c" }] };
const pending = [{ path: "steps[1].cases[1].when", control: "", typed: "", message: "" }];
const withCases = (changed) => withField(definition, ["steps", 1, "cases"], changed);

test.each([
  [
    "a new step",
    insertStep(definition, { from: 0, field: NEXT }, { type: "log" }).definition,
    "steps[2].cases[1].when",
  ],
  ["a move", moveStep(definition, 1, [{ from: 2, field: NEXT }]).definition, "steps[2].cases[1].when"],
  ["a new id", renameStep(definition, 1, "z"), "steps[1].cases[1].when"],
  ["another order of cases", withCases(cases.toReversed()), "steps[1].cases[0].when"],
  ["deleting another step", deleteStep(definition, 0).definition, "steps[0].cases[1].when"],
  ["deleting its step", deleteStep(definition, 1).definition, undefined],
  ["removing its case", withCases(cases.slice(0, 1)), undefined],
])("pending input after %s", (_name, changed, path) => {
  expect(carryPending({ definition, pending }, { definition: changed }).pending?.[0].path).toBe(path);
});
