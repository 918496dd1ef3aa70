import { afterAll, expect, test } from "vitest";
import { Database } from "./database.ts";
import { storyOf } from "./story.ts";
import { World } from "./world.ts";

const USUAL_SEEDS = "1-300";
const SEEDS_PER_TEST = 50;
/** A long range is run on the side, with little of a core. A world ends a hang by itself. */
const PATIENT = { timeout: 30 * 60_000 };
const LINES_SHOWN = 25;

const [first, last] = readSeeds(process.env.SEEDS || USUAL_SEEDS);
const met = new Set();
const database = new Database();
afterAll(() => database.remove());

function readSeeds(text) {
  const [, from, to = from] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(text) ?? [];
  if (!(Number(from) <= Number(to))) throw new Error(`SEEDS is "${text}". Give one seed or a range, as in 1-10000.`);
  return [Number(from), Number(to)];
}

async function simulate(seed) {
  const world = new World(seed, database);
  try {
    await world.run();
    return world;
  } catch (error) {
    const story = storyOf(world).slice(first === last ? 0 : -LINES_SHOWN);
    const replay = `Replay it, with its whole history: SEEDS=${seed} npm run simulate`;
    throw new Error([`Seed ${seed}: ${error.message}`, replay, "", ...story].join("\n"), { cause: error });
  }
}

for (let from = first; from <= last; from += SEEDS_PER_TEST) {
  const to = Math.min(from + SEEDS_PER_TEST - 1, last);
  test(`seeds ${from} to ${to} keep every promise`, PATIENT, async () => {
    for (let seed = from; seed <= to; seed++) for (const { what } of (await simulate(seed)).notes) met.add(what);
  });
}

// Without this, a workload that had stopped reaching a situation would still pass.
if (!process.env.SEEDS) {
  test("those seeds meet every fault and every outcome", () => {
    const situations = [
      ["crash", "stop", "freeze", "refusal", "jumpAhead", "jumpBack", "freezeBefore", "freezeAfter"],
      ["crashBefore", "crashAfter", "failBefore", "failAfter", "slow action", "late action", "hanging action"],
      ["tick started", "tick caught_up", "tick missed", "tick overlap", "wake time moved", "delay past"],
      ["run succeeded", "run failed", "run expired", "run retried", "run replaced", "run left the queue"],
      ["run cancelled by an event", "wait woken", "wait timed out", "attempt taken from a living node"],
    ];
    expect(situations.flat().filter((situation) => !met.has(situation))).toEqual([]);
  });
}

test("a seed gives the same history every time, and another seed another", PATIENT, async () => {
  const historyOf = async (seed) => {
    const world = await simulate(seed);
    return JSON.stringify([storyOf(world), world.history.transactions.map(({ entries }) => entries)]);
  };
  const histories = new Set();
  const seeds = Array.from({ length: Math.min(10, last - first + 1) }, (_, index) => first + index);
  for (const seed of [...seeds, ...seeds.toReversed()]) histories.add(`${seed} ${await historyOf(seed)}`);
  expect(histories.size).toBe(seeds.length);
  expect(new Set([...histories].map((history) => history.replace(/^\d+/, ""))).size).toBe(seeds.length);
});
