// Faults in collecting, each of which an oracle must find.

import { afterAll, afterEach, expect, test, vi } from "vitest";
import { EffectLog } from "../../src/engine/events/effect-log.ts";
import { Listeners } from "../../src/engine/events/listeners.ts";
import { failsWith, PATIENT } from "./simulate.ts";
import { SqliteDatabase } from "./sqlite-database.ts";

const database = new SqliteDatabase();
afterAll(() => database.remove());
afterEach(() => vi.restoreAllMocks());

const PLANTED = [
  ["a collected event is offered again", /collected twice|collected too/, EffectLog, "isCollected", false],
  ["a mapped key finds no open run", /would collect it/, Listeners, "ofAutomation", []],
];

test.runIf(!process.env.SEEDS).each(PLANTED)(
  "finds the planted fault that %s",
  PATIENT,
  async (_fault, finding, { prototype }, method, answer) => {
    vi.spyOn(prototype, method).mockReturnValue(answer);
    const isFoundBy = (seed) => failsWith(finding, seed, database);
    for (let seed = 1; !(await isFoundBy(seed)); seed += 3) expect(seed).toBeLessThan(300);
  },
);
