import { expect, test } from "vitest";
import { checkAutomation } from "../../../../src/core/automation/check.ts";
import { plainMessage } from "./findings.ts";

test.each([
  [{ type: "sms", connection: "phone", text: "Hello" }, "Fill in the recipient."],
  [{ type: "delay", until: "" }, "Fill in the time."],
  [{ type: "branch", cases: [{ when: "", next: "end" }] }, "Fill in the condition."],
  [{ type: "delay", for: "soon" }, expect.stringContaining('"soon"')],
])("only an empty field's problem is reworded: %j", (step, expected) => {
  const definition = { name: "demo", trigger: { type: "manual" }, steps: [{ id: "first", ...step }] };
  const { problems } = checkAutomation(definition, 0);
  expect(problems.map((problem) => plainMessage(problem, definition))).toEqual([expected]);
});
