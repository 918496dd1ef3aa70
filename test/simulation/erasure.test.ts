import { afterAll, afterEach, expect, test, vi } from "vitest";
import { SqlErasureReads } from "../../src/store/sql/erasure-reads.ts";
import { PATIENT, seedRange, simulate } from "./simulate.ts";
import { SqliteDatabase } from "./sqlite-database.ts";

const [first, last] = seedRange("1-24");
const database = new SqliteDatabase();
afterAll(() => database.remove());
afterEach(() => vi.restoreAllMocks());
const withErasures = (seed) => simulate(seed, database, { hasErasures: true });

test(`seeds ${first} to ${last} keep their promises while subjects are erased`, PATIENT, async () => {
  const met = new Set();
  for (let seed = first; seed <= last; seed++) for (const { what } of (await withErasures(seed)).notes) met.add(what);
  const situations = ["run cancelled by an erasure", "erasure during an attempt", "child erased", "used event erased"];
  if (!process.env.SEEDS) expect(situations.filter((situation) => !met.has(situation))).toEqual([]);
});

test.runIf(!process.env.SEEDS).each([
  ["its events are not found", SqlErasureReads, "eventsOf", []],
  ["its runs are not found", SqlErasureReads, "runsOf", []],
])("finds the planted fault that %s", PATIENT, async (_fault, { prototype }, method, answer) => {
  vi.spyOn(prototype, method).mockResolvedValue(answer);
  const isFoundBy = (seed) =>
    withErasures(seed).then(
      () => false,
      ({ cause }) => /has outlasted/.test(cause.message),
    );
  for (let seed = 1; !(await isFoundBy(seed)); seed++) expect(seed).toBeLessThan(24);
});
