import { expect, it } from "vitest";
import { CALLERS, JobQueue } from "./job-queue.ts";

it("puts a large request off for the engine's own work, but only once", () => {
  const queue = new JobQueue();
  for (const name of ["first", "second"]) queue.add({ name, source: CALLERS, weight: 1000 });
  const batches = [1, 2, 3, 4].map((timer) => {
    queue.add({ name: timer, source: "timers", weight: 1 });
    return queue.takeBatch().map(({ name }) => name);
  });
  expect(batches).toEqual([[1], [2, "first"], [3], [4, "second"]]);
});
