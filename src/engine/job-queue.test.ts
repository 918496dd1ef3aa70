import { expect, it } from "vitest";
import { JobQueue } from "./job-queue.ts";

it("puts a large request off for the engine's own work, but only once", () => {
  const queue = new JobQueue();
  for (const name of ["first", "second"]) queue.addRequested(name, 1000);
  const batches = [1, 2, 3, 4].map((timer) => {
    queue.addOwn(timer);
    return queue.takeBatch();
  });
  expect(batches).toEqual([[1], [2, "first"], [3], [4, "second"]]);
});
