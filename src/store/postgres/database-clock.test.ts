import { afterEach, expect, test, vi } from "vitest";
import { DatabaseClock } from "./database-clock.ts";

afterEach(() => vi.restoreAllMocks());

test("the estimate is never ahead of the database, ignores a slow answer, and follows a jump either way", async () => {
  let elapsed = 0;
  let offset = 5_000_000;
  vi.spyOn(performance, "now").mockImplementation(() => elapsed);
  const clock = new DatabaseClock();
  const lagAfter = async (there, back) => {
    await clock.follow(async () => {
      elapsed += there + back;
      return elapsed - back + offset;
    });
    return elapsed + offset - clock.now();
  };
  expect([await lagAfter(3, 4), await lagAfter(1, 1), await lagAfter(5, 900)]).toEqual([4, 1, 1]);
  offset += 60_000;
  expect(await lagAfter(1, 2)).toBe(2);
  offset -= 3_600_000;
  expect(await lagAfter(1, 2)).toBe(2);
});
