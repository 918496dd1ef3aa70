import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { ByteBudget } from "../../core/byte-budget.ts";
import { TimedSignal } from "./timed-signal.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function signals(capacity = 100) {
  const [reading, result] = [1, 2].map(() => new ByteBudget({ capacity, exemptBytes: 10 }));
  return (automationId, timeoutMs) => new TimedSignal({ reading, result }, automationId, timeoutMs);
}

it("has no timeout while it waits for memory, and the whole of it afterwards", async () => {
  const signalOf = signals();
  const [first, second] = [signalOf(1), signalOf(1, 1000)];
  first.reserve("reading", 60);
  vi.advanceTimersByTime(400);
  const granted = second.reserve("reading", 60);
  vi.advanceTimersByTime(60_000);
  first.end();
  await granted;
  vi.advanceTimersByTime(999);
  expect(second.aborted).toBe(false);
  vi.advanceTimersByTime(2);
  expect(second).toMatchObject({ aborted: true, timeoutMs: 1000 });
});

it("lets an answer that is there by the timeout end the attempt", () => {
  const signal = signals()(1, 1000);
  vi.advanceTimersToNextTimer();
  signal.end();
  vi.runAllTimers();
  expect(signal.aborted).toBe(false);
});

it("does not wait for its own room after a redirect, nor for any with a small answer", () => {
  const signalOf = signals();
  const signal = signalOf(1);
  expect([signal.reserve("reading", 100), signal.reserve("reading", 100)]).toEqual([undefined, undefined]);
  expect(signalOf(1).reserve("reading", 10)).toBeUndefined();
});

it("gives room to the waiting automations in turn", async () => {
  const signalOf = signals();
  const [first, served] = [signalOf(1), []];
  first.reserve("result", 100);
  const turns = [1, 1, 1, 2, 2, 3].map(async (automationId) => {
    const signal = signalOf(automationId);
    await signal.reserve("result", 100);
    served.push(automationId);
    signal.release();
  });
  first.release();
  await Promise.all(turns);
  expect(served).toEqual([1, 2, 3, 1, 2, 1]);
});

it("lets other work in between large answers that all have room", async () => {
  vi.useRealTimers();
  const [signalOf, order] = [signals(4_000_000), []];
  const parse = async (automationId) => {
    await signalOf(automationId).reserve("result", 950_000);
    order.push("answer");
    await new Promise(setImmediate);
    order.push("other work");
  };
  await Promise.all([parse(1), parse(2)]);
  expect(order).toEqual(["answer", "other work", "answer", "other work"]);
});

it("does not pause for each of many answers of a modest size", async () => {
  vi.useRealTimers();
  const signalOf = signals(4_000_000);
  // A whole portion, so that the next one begins empty.
  await signalOf(1).reserve("result", 950_000);
  const answers = Promise.all(Array.from({ length: 10 }, () => signalOf(2).reserve("result", 20_000)));
  const nextTurn = new Promise((resolve) => setImmediate(resolve, "paused"));
  expect(await Promise.race([answers.then(() => "at once"), nextTurn])).toBe("at once");
});
