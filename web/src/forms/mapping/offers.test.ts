import { expect, test } from "vitest";
import { offersForStep } from "./offers.ts";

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
