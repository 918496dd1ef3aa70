import { storyOf } from "./story.ts";
import { World } from "./world.ts";

const LINES_SHOWN = 25;

/** A long range is run on the side, with little of a core. A world ends a hang by itself. */
export const PATIENT = { timeout: 30 * 60_000 };

/** The first and the last seed, from SEEDS if that is set. */
export function seedRange(usual) {
  const text = process.env.SEEDS || usual;
  const [, from, to = from] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(text) ?? [];
  if (!(Number(from) <= Number(to))) throw new Error(`SEEDS is "${text}". Give one seed or a range, as in 1-10000.`);
  return [Number(from), Number(to)];
}

export async function simulate(seed, database, options?) {
  const world = new World(seed, database, options);
  try {
    await world.run();
    return world;
  } catch (error) {
    const story = storyOf(world).slice(process.env.SEEDS === String(seed) ? 0 : -LINES_SHOWN);
    const script = database.isConcurrent ? "simulate:postgres" : "simulate";
    const replay = `Replay it, with its whole history: SEEDS=${seed} npm run ${script}`;
    throw new Error([`Seed ${seed}: ${error.message}`, replay, "", ...story].join("\n"), { cause: error });
  }
}

/** Whether the seed fails with a message that `finding` matches, as it should with a planted fault. */
export function failsWith(finding, seed, database, options?) {
  return simulate(seed, database, options).then(
    () => false,
    ({ cause }) => finding.test(cause.message),
  );
}

/** Simulates the seeds, and gives the situations that they have met. */
export async function situationsMet([first, last], database, options?) {
  const met = new Set();
  for (let seed = first; seed <= last; seed++)
    for (const { what } of (await simulate(seed, database, options)).notes) met.add(what);
  return met;
}
