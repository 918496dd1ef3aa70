import { expect, test } from "vitest";
import { storyOf } from "./story.ts";
import { World } from "./world.ts";

const SEEDS_PER_TEST = 100;
const LINES_SHOWN = 25;

const [first, last] = readSeeds(process.env.SEEDS || "1-300");

function readSeeds(text) {
  const [, from, to = from] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(text) ?? [];
  if (!(Number(from) <= Number(to))) throw new Error(`SEEDS is "${text}". Give one seed or a range, as in 1-10000.`);
  return [Number(from), Number(to)];
}

async function simulate(seed) {
  const world = new World(seed);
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
  test(`seeds ${from} to ${to} keep every promise`, async () => {
    for (let seed = from; seed <= to; seed++) await simulate(seed);
  });
}

test("a seed gives the same history every time, and another seed another", async () => {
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
