// The simulation's workloads and oracles, with several engines whose statements interleave on a real PostgreSQL.
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { PostgresCoordination } from "../../src/store/postgres/locks.ts";
import { SqlRuns } from "../../src/store/sql/runs.ts";
import { PostgresDatabase } from "../simulation/postgres-database.ts";
import { PATIENT, seedRange, simulate } from "../simulation/simulate.ts";
import { newPostgresDatabase } from "../support/database.ts";

const [first, last] = seedRange("1-4");
let database: PostgresDatabase;
beforeAll(async () => {
  database = await PostgresDatabase.open(await newPostgresDatabase());
});
afterAll(() => database.remove());
afterEach(() => vi.restoreAllMocks());

test(`seeds ${first} to ${last} keep every promise`, PATIENT, async () => {
  for (let seed = first; seed <= last; seed++) await simulate(seed, database);
  if (process.env.SEEDS) return;
  expect(database.counts.interleaved).toBeGreaterThan(500);
  expect(database.counts.blocked).toBeGreaterThan(0);
});

test(`seeds ${first} to ${last} keep their promises while subjects are erased`, PATIENT, async () => {
  for (let seed = first; seed <= last; seed++) await simulate(seed, database, { hasErasures: true });
});

test(`seeds ${first} to ${last} keep their promises while bookings overtake cancellations`, PATIENT, async () => {
  for (let seed = first; seed <= last; seed++) await simulate(seed, database, { hasRebookings: true });
});

/** Reports some locks as held without taking them. */
function skipLocks(isSkipped, skipsAutomations = false) {
  const { tryToTake } = PostgresCoordination.prototype;
  vi.spyOn(PostgresCoordination.prototype, "tryToTake").mockImplementation(async function (request) {
    const keys = request.keys.map((key) => (isSkipped(key) ? [] : [key]));
    const automations = skipsAutomations ? [] : request.automations;
    const held = await tryToTake.call(this, { awaited: request.awaited, keys: keys.flat(), automations });
    return {
      keys: keys.map(([key]) => key === undefined || held.keys.shift()),
      automations: skipsAutomations ? request.automations.map(() => true) : held.automations,
    };
  });
}

const PLANTED = {
  "keys are not locked": () => skipLocks((key) => /^\d/.test(key)),
  "limits are not locked": () => skipLocks((key) => /^(limits|connection) /.test(key)),
  "lines without a key are not locked": () => skipLocks((key) => key.startsWith("line ")),
  "automations are not locked": () => skipLocks(() => false, true),
  "runs are not locked": () =>
    vi.spyOn(SqlRuns.prototype, "tryToLock").mockImplementation(async function (ids) {
      return (await this.findEach(ids)).map((run) => run?.revision);
    }),
};

/** The search begins at a seed that is known to find the fault, and goes on in case a change has moved it. */
test.runIf(!process.env.SEEDS).each([
  ["keys are not locked", 4],
  ["limits are not locked", 25],
  ["lines without a key are not locked", 1],
  ["automations are not locked", 8],
  ["runs are not locked", 5],
])("finds the planted fault that %s", PATIENT, async (fault, from) => {
  PLANTED[fault]();
  const fails = (seed) =>
    simulate(seed, database).then(
      () => false,
      () => true,
    );
  let seed = from;
  while (!(await fails(seed))) expect(++seed).toBeLessThan(from + 100);
  vi.restoreAllMocks();
  // It is the fault that made it fail.
  if (seed > last) await simulate(seed, database);
});
