import { expect, test } from "vitest";
import { HOUR, MINUTE } from "../time/units.ts";
import { backoffMs, retryPolicy } from "./action-fields.ts";

test.each([
  [undefined, 1, [2000, 2500]],
  [undefined, 3, [8000, 10_000]],
  [undefined, 99, [8 * MINUTE, 10 * MINUTE]],
  [{ attempts: 100 }, 99, [0.8 * HOUR, HOUR]],
  [{ backoff: 2 * HOUR }, 1, [2 * HOUR, 2.5 * HOUR]],
  [{ backoff: 1000, max_backoff: 1000 }, 2, [1000, 1000]],
  [{ max_backoff: 500 }, 1, [500, 500]],
  [{ backoff: 0 }, 99, [0, 0]],
])("with %j, the wait after %i failures lies in %j", (retry, failures, range) => {
  expect([0, 1].map((random) => backoffMs(retryPolicy(retry), failures, random))).toEqual(range);
});
