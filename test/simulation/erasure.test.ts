import { afterAll, afterEach, expect, test, vi } from "vitest";
import { SqlErasureReads } from "../../src/store/sql/erasure-reads.ts";
import { failsWith, PATIENT, seedRange, situationsMet } from "./simulate.ts";
import { SqliteDatabase } from "./sqlite-database.ts";

const [first, last] = seedRange("1-24");
const database = new SqliteDatabase();
afterAll(() => database.remove());
afterEach(() => vi.restoreAllMocks());
const options = { hasErasures: true };

test(`seeds ${first} to ${last} keep their promises while subjects are erased`, PATIENT, async () => {
  const met = await situationsMet([first, last], database, options);
  const situations = ["run cancelled by an erasure", "erasure during an attempt", "child erased", "used event erased"];
  if (!process.env.SEEDS) expect(situations.filter((situation) => !met.has(situation))).toEqual([]);
});

test.runIf(!process.env.SEEDS).each([
  ["its events are not found", SqlErasureReads, "eventsOf", []],
  ["its runs are not found", SqlErasureReads, "runsOf", []],
])("finds the planted fault that %s", PATIENT, async (_fault, { prototype }, method, answer) => {
  vi.spyOn(prototype, method).mockResolvedValue(answer);
  const isFoundBy = (seed) => failsWith(/has outlasted/, seed, database, options);
  for (let seed = 1; !(await isFoundBy(seed)); seed++) expect(seed).toBeLessThan(24);
});
