import { expect, test } from "vitest";
import { checkAutomation } from "../automation/check.ts";
import { newRun } from "./opening.ts";
import { revealInput } from "./reveal.ts";
import { transition } from "./transition.ts";

const CALL = {
  id: "call",
  type: "http",
  url: "https://example.com/customers/{{ trigger.data.id }}/{{ trigger.data.card }}?token={{ secrets.TOKEN }}",
  form: {
    name: "Hello {{ trigger.data.name }}",
    key: "{{ secrets.TOKEN }}",
    metadata: { order: 17 },
    again: "{{ secrets.TOKEN }}",
  },
};

test("an input that an earlier release stored goes out as it was, with its secrets", () => {
  const { automation } = checkAutomation({ name: "job", trigger: { type: "manual" }, steps: [CALL] }, 0);
  const context = { automation, vars: {}, now: 0 };
  const trigger = { type: "manual", event: null, scheduledAt: 0, data: { id: 1, card: 1, name: "Ada" } };
  const fresh = newRun({ id: "run_1", version: 1, key: null, trigger }, context);
  const { run } = transition(fresh, { type: "timer" }, context);
  run.trigger.data = { id: null, card: "", name: null };
  const stored = {
    ...run.progress.step.input,
    url: "https://example.com/customers/null/?token=***TOKEN***",
    body: "name=Hello%20null&key=***TOKEN***&metadata=%7B%22order%22%3A17%7D&again=***TOKEN***",
  };
  run.progress.step.input = stored;
  expect(revealInput(run, automation.steps.get("call"), new Map([["TOKEN", "a&b"]])).input).toEqual({
    ...stored,
    url: "https://example.com/customers/null/?token=a%26b",
    body: stored.body.replaceAll("***TOKEN***", "a%26b"),
  });
});
