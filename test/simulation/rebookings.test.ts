import { afterAll, afterEach, expect, test, vi } from "vitest";
import { EffectLog } from "../../src/engine/events/effect-log.ts";
import { failsWith, PATIENT, seedRange, situationsMet } from "./simulate.ts";
import { SqliteDatabase } from "./sqlite-database.ts";

const [first, last] = seedRange("1-12");
const database = new SqliteDatabase();
afterAll(() => database.remove());
afterEach(() => vi.restoreAllMocks());
const options = { hasRebookings: true };

test(`seeds ${first} to ${last} keep their promises while bookings overtake cancellations`, PATIENT, async () => {
  const met = await situationsMet([first, last], database, options);
  if (!process.env.SEEDS) expect(met).toContain("skipped event started its run");
});

test.runIf(!process.env.SEEDS)(
  "finds the planted fault that a skipped event is not offered again",
  PATIENT,
  async () => {
    vi.spyOn(EffectLog.prototype, "isSkipped").mockReturnValue(false);
    const isFoundBy = (seed) => failsWith(/stays skipped/, seed, database, options);
    for (let seed = 1; !(await isFoundBy(seed)); seed++) expect(seed).toBeLessThan(last);
  },
);
