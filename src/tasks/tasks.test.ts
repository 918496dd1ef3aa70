import { expect, it, vi } from "vitest";
import { ExactNumber } from "../core/exact-number.ts";
import { LIMITS } from "../core/limits.ts";
import { TaskQueue, TasksBusy } from "./queue.ts";
import { TaskThread } from "./thread.ts";

const text = (content) => ({ text: content, at: [] });

function heldQueue() {
  const held = { begun: [], now: 0, finish() {} };
  const perform = ({ input }) =>
    new Promise((resolve) => {
      held.begun.push(JSON.parse(input).text);
      held.finish = () => resolve({ result: "null" });
    });
  const queue = new TaskQueue(perform, () => held.now);
  const ask = (caller, content = caller) => queue.run(caller, "readText", text(content)).catch((error) => error);
  const next = () => {
    held.finish();
    return new Promise(setImmediate);
  };
  return { held, ask, next };
}

it("serves callers in turn", async () => {
  const { held, ask, next } = heldQueue();
  for (const caller of "aaabbc") ask(caller);
  for (let count = 0; count < 6; count++) await next();
  ask("d");
  expect(held.begun.join("")).toBe("abcabad");
});

it.each([
  ["count", LIMITS.tasksOfCaller, "a"],
  ["size", 3, "x".repeat(LIMITS.taskBytesWaiting / 7)],
])("refuses one caller past its %s at once, and still takes another's", async (_bound, taken, content) => {
  const { held, ask, next } = heldQueue();
  for (let count = 0; count < taken; count++) ask("a", content);
  expect(await ask("a", content)).toBeInstanceOf(TasksBusy);
  ask("b");
  await next();
  expect(held.begun[1]).toBe("b");
});

it("does not begin what has waited too long", async () => {
  const { held, ask, next } = heldQueue();
  ask("a");
  const late = ask("b");
  held.now = LIMITS.taskMs + 1;
  expect(await ask("b")).toBeInstanceOf(TasksBusy);
  await next();
  expect(await late).toBeInstanceOf(TasksBusy);
  expect(held.begun).toEqual(["a"]);
});

it("works on a thread that starts on demand, outlives what passes a bound, and ends when idle", async () => {
  const thread = new TaskThread({ heapBytes: 48 * 2 ** 20, resultBytes: 1024, idleMs: 50 });
  const read = async (content) => (await new TaskQueue(thread.perform).run("a", "readText", text(content))).parse();
  expect(thread.isRunning).toBe(false);
  await expect(read(`[${"[1],".repeat(200_000)}]`)).rejects.toThrow("takes more than 48 MiB of memory");
  await expect(read("x".repeat(2000))).rejects.toThrow("gives an answer of more than 1 KiB");
  await expect(read("a: [")).rejects.toMatchObject({ problems: [{ severity: "error" }] });
  expect((await read("id: 12345678901234567890")).value).toStrictEqual({ id: new ExactNumber("12345678901234567890") });
  expect(thread.isRunning).toBe(true);
  await vi.waitFor(() => expect(thread.isRunning).toBe(false), 20_000);
});

it("ends the thread of a task that takes too long", async () => {
  const thread = new TaskThread({ timeMs: 1 });
  await expect(new TaskQueue(thread.perform).run("a", "readText", text("a: 1"))).rejects.toThrow("longer than 1ms");
  expect(thread.isRunning).toBe(false);
});
