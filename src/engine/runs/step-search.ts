import { setImmediate as yieldTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { isObject } from "../../core/json.ts";
import { RunCredentials } from "../../core/masking/run-credentials.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { StepReads } from "../../store/steps.ts";

const CHARACTERS_PER_TURN = 256 * 1024;
/** A step can hold megabytes, and one read is parsed in one turn. */
const STEPS_PER_READ = 4;
const RUNS_KEPT = 16;

/** Lets timers run between pieces of work. It counts characters, not time, so that a simulation repeats exactly. */
export class WorkPacer {
  #characters = 0;

  /** Gives nothing to wait for while the work is small. */
  after(characters: number): Promise<void> | undefined {
    this.#characters += characters;
    if (this.#characters < CHARACTERS_PER_TURN) return undefined;
    this.#characters = 0;
    return yieldTurn();
  }
}

/** What masking needs to know of some steps of a run. */
export class StepSearch {
  readonly credentials = new RunCredentials();
  /** The events that its waits and collect steps have taken. */
  readonly eventIds: string[] = [];

  async add(records: StepRecord[], pacer: WorkPacer): Promise<void> {
    for (const record of records) {
      if (record.type === "wait" && isObject(record.output)) this.eventIds.push(String(record.output.id));
      this.eventIds.push(...(record.collecting?.emitted ?? []));
      await pacer.after(this.credentials.addStep(record));
    }
  }
}

interface Progress {
  search: StepSearch;
  /** How many steps it covers. */
  count: number;
}

/**
 * Searches the first steps of large runs, a few at a time. Finished steps never change, so it goes on where it
 * stopped, and the pages of one run cost one search together. Only committed steps may outlast a transaction in it.
 */
export class EarlierSteps {
  readonly #steps: StepReads;
  readonly #known = new LRUCache<string, Promise<Progress>>({ max: RUNS_KEPT });

  constructor(steps: StepReads) {
    this.#steps = steps;
  }

  /** Covers at least the first `count` steps. */
  async search(runId: string, count: number): Promise<StepSearch> {
    const earlier = this.#known.get(runId)?.catch(() => undefined);
    const progress = Promise.resolve(earlier).then((from) =>
      this.#goOn(runId, from ?? { search: new StepSearch(), count: 0 }, count),
    );
    this.#known.set(runId, progress);
    return (await progress).search;
  }

  async #goOn(runId: string, { search, count }: Progress, before: number): Promise<Progress> {
    const pacer = new WorkPacer();
    while (count < before) {
      const { items } = await this.#steps.list({ runId, after: count - 1, before }, STEPS_PER_READ);
      await search.add(items, pacer);
      // The run was removed meanwhile.
      if (items.length === 0) search.credentials.markIncomplete();
      count = (items.at(-1)?.position ?? before) + 1;
    }
    return { search, count };
  }
}
