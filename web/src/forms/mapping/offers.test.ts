import { expect, test } from "vitest";
import { offersForResult, offersForStep } from "./offers.ts";

test("a wait's event is not offered on a path that only its timeout leads to", () => {
  const steps = [
    { id: "answer", type: "wait", event: "paid", timeout: "1d", next: "both", on_timeout: "late" },
    { id: "late", type: "log", message: "late" },
    { id: "both", type: "log", message: "done" },
  ];
  const offered = (index) => offersForStep({ steps }, index).map(({ expression }) => expression);
  expect(offered(1)).not.toContain("steps.answer.key");
  expect(offered(2)).toContain("steps.answer.key");
});

test("a call's counts are offered after its timeout too, and every step's output in the result", () => {
  const steps = [
    { id: "fan", type: "call", automation: "child", each: [1], timeout: "1d", next: "end", on_timeout: "late" },
    { id: "late", type: "log", message: "late" },
  ];
  const expressions = (offers) => offers.map(({ expression }) => expression);
  expect(expressions(offersForStep({ steps }, 1))).toContain("steps.fan.failed");
  expect(expressions(offersForResult({ steps }))).toEqual(
    expect.arrayContaining(["steps.fan.results", "steps.late.message"]),
  );
});
