// Faults in a connection's limits, each of which the oracle `connections` must find.

import { afterAll, afterEach, expect, test, vi } from "vitest";
import { SqlQueues } from "../../src/store/sql/queues.ts";
import { SqlWatches } from "../../src/store/sql/watches.ts";
import { PATIENT, simulate } from "./simulate.ts";
import { SqliteDatabase } from "./sqlite-database.ts";

const database = new SqliteDatabase();
afterAll(() => database.remove());
afterEach(() => vi.restoreAllMocks());

function forgetConnectionStarts() {
  const { noteActions } = SqlWatches.prototype;
  vi.spyOn(SqlWatches.prototype, "noteActions").mockImplementation(function (starts) {
    return noteActions.call(
      this,
      starts.filter(({ window }) => typeof window.id === "number"),
    );
  });
}

/** Each with a seed that is known to find it. The search goes on from there, in case a change has moved it. */
const PLANTED = [
  [
    "attempts in flight are not counted",
    2,
    /messages go through \S+, and the cap is/,
    () => vi.spyOn(SqlQueues.prototype, "countInFlight").mockResolvedValue(0),
  ],
  ["starts are not stored", 20, /within its rate's period/, forgetConnectionStarts],
  [
    "a Retry-After is not stored",
    11,
    /before a Retry-After was over/,
    () => vi.spyOn(SqlWatches.prototype, "hold").mockResolvedValue(),
  ],
];

test.runIf(!process.env.SEEDS).each(PLANTED)(
  "finds the planted fault that %s",
  PATIENT,
  async (_fault, from, finding, plant) => {
    plant();
    const isFoundBy = (seed) =>
      simulate(seed, database).then(
        () => false,
        ({ cause }) => finding.test(cause.message),
      );
    let seed = from;
    while (!(await isFoundBy(seed))) expect(++seed).toBeLessThan(from + 300);
  },
);
