import { expect, test } from "vitest";
import { ApiError, ConnectionError } from "../client/errors.ts";
import { withRetries } from "./retry.ts";

const refused = (status, retryAfter) => new ApiError({ status, code: "refused", detail: "No." }, retryAfter);

/** Always fails with the error, and gives the instants of the tries on a simulated clock. */
async function tries(error, forMs) {
  let now = 0;
  const timer = {
    now: () => now,
    async sleep(ms) {
      now += ms;
    },
  };
  const instants = [];
  const request = () => {
    instants.push(now);
    return Promise.reject(error);
  };
  await expect(withRetries(request, forMs, undefined, timer)).rejects.toMatchObject({ name: "BelfryError" });
  return instants;
}

test("waits double up to five seconds, and the last try is within the time given", async () => {
  const instants = await tries(new ConnectionError("the server", new Error("Lost.")), 30_000);
  instants.slice(1).forEach((at, index) => {
    const backoff = Math.min(200 * 2 ** index, 5000);
    expect(at - instants[index]).toBeGreaterThanOrEqual(backoff / 2);
    expect(at - instants[index]).toBeLessThanOrEqual(backoff);
  });
  expect(instants.at(-1)).toBeGreaterThan(25_000);
  expect(instants.at(-1)).toBeLessThanOrEqual(30_000);
});

test.each([429, 502, 503, 504])("%i is tried again, no sooner than Retry-After", async (status) => {
  const instants = await tries(refused(status, "20"), 30_000);
  expect(instants).toHaveLength(2);
  expect(instants[1]).toBeGreaterThanOrEqual(20_000);
});

test.each([301, 400, 401, 409, 422, 500])("%i is final", async (status) => {
  expect(await tries(refused(status), 30_000)).toEqual([0]);
});

test("a wait that would outlast the time given is not begun", async () => {
  expect(await tries(refused(503, "60"), 30_000)).toEqual([0]);
  expect(await tries(refused(503), 0)).toEqual([0]);
});
