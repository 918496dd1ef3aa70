import { expect, test } from "vitest";
import { hour, previewOf, problemsOf } from "../../../test/support/previews.ts";

const trigger = { type: "event", event: "placed", sample: { total: 5 } };
const steps = [{ id: "pause", type: "delay", for: "1d" }];
const after = (settings, event) =>
  previewOf({ trigger, settings, steps }, { key: "k", events: [{ at: hour(1), key: "k", ...event }] });
const REFUND = { event: "refunded", where: "event.data.amount == trigger.data.total" };

test.each([
  ["voided", { type: "voided" }, "cancelled"],
  ["voided", { type: "voided", key: "other" }, "succeeded"],
  ["voided", { type: "voided", key: null }, "succeeded"],
  [REFUND, { type: "refunded", data: { amount: 5 } }, "cancelled"],
  [["voided", REFUND], { type: "refunded", data: { amount: 4 } }, "succeeded"],
  [["voided", REFUND], { type: "refunded" }, "succeeded"],
])("under cancel_on %j, %j leaves the run %s", (cancel_on, event, status) => {
  expect(after({ cancel_on }, event).status).toBe(status);
});

test.each(["allow", "skip", "queue", "replace"])("overlap: %s, with a second event and with no key", (overlap) => {
  expect(after({ overlap }, { type: "placed" }).status).toBe(overlap === "replace" ? "cancelled" : "succeeded");
  expect(previewOf({ trigger, settings: { overlap } }).error?.code).toBe(
    overlap === "allow" ? undefined : "missing_key",
  );
  expect(previewOf({ settings: { overlap } }).status).toBe("succeeded");
});

test.each([
  [{ overlap: "replce" }, /settings.overlap: .*Did you mean "replace"/],
  [{ concurrency: 0 }, /settings.concurrency: .*1/],
  [{ rate: { limit: 10 } }, /settings.rate.per/],
  [{ rate: "10/m" }, /settings.rate: /],
  [{ expect_success_every: "1M" }, /^invalid_duration settings.expect_success_every/],
  [{ cancel_on: ["a", "b.*"] }, /settings.cancel_on\[1\]: .*wildcard/],
  [{ cancel_on: [{ event: "a", when: "true" }] }, /settings.cancel_on\[0\].when: Unknown field/],
  [{ cancel_on: [{ event: "a", where: "evnt.key == 'a'" }] }, /cancel_on\[0\].where: .*Did you mean "event"/],
])("%j is refused", (settings, problem) => {
  expect(problemsOf({ settings })).toEqual([expect.stringMatching(problem)]);
});
