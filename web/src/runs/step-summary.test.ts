import { expect, test } from "vitest";
import { findZone } from "../../../src/core/time/zone.ts";
import { NOTHING_SUPPOSED, previewWith } from "../editor/preview/suppose.ts";
import { stepSummary } from "./step-summary.tsx";

const NOW = "2027-03-01T10:00:00.000Z";
const PAST = "2027-02-01T10:00:00.000Z";
const window = { timezone: "UTC", from: "08:00", to: "20:00" };

function summaryOf(fields) {
  const definition = { name: "flow", trigger: { type: "manual" }, steps: [{ id: "a", type: "delay", ...fields }] };
  const { run } = previewWith(definition, NOTHING_SUPPOSED, findZone("UTC"), Date.parse(NOW));
  const summary = stepSummary(run.steps[0]);
  return summary.props?.children.map((part) => part.props?.at ?? part).join("") ?? summary;
}

test.each([
  [{ window }, "Went on at once"],
  [{ for: "0s" }, "Went on at once"],
  [{ until: PAST }, `Went on at once, since ${PAST} had passed`],
  [{ until: PAST, window }, `Went on at once, since ${PAST} had passed`],
])("a delay that did not wait names only a time that had passed: %j", (fields, words) => {
  expect(summaryOf(fields)).toBe(words);
});
