import { type Instant, SECOND } from "../../core/time/units.ts";
import type { StepReads } from "../../store/steps.ts";
import type { Clock } from "../clock.ts";
import { Locked } from "../commit/obstacles.ts";
import { EarlierSteps, type StepSearch } from "../runs/step-search.ts";

const MOST = 16;
/** Nobody comes for a result if another node has ended the run meanwhile. */
const KEPT_MS = 5 * SECOND;

interface Entry {
  ended: Promise<void>;
  search?: StepSearch;
  endedAt?: Instant;
}

/** Searches large histories for credentials outside any batch, one at a time. The task that needs one waits for it. */
export class HistorySearches {
  readonly #steps: StepReads;
  readonly #clock: Clock;
  readonly #entries = new Map<string, Entry>();
  #last: Promise<void> = Promise.resolve();

  constructor(steps: StepReads, clock: Clock) {
    this.#steps = steps;
    this.#clock = clock;
  }

  /** Throws `Locked` until the run's first `count` steps have been searched. */
  of(runId: string, count: number): StepSearch {
    const entry = this.#entries.get(idOf(runId, count)) ?? this.#start(runId, count);
    if (entry?.search) return entry.search;
    throw new Locked([], entry?.ended);
  }

  release(runId: string, count: number): void {
    this.#entries.delete(idOf(runId, count));
  }

  #start(runId: string, count: number): Entry | undefined {
    const now = this.#clock.now();
    for (const [id, { endedAt = now }] of this.#entries)
      if (Math.abs(now - endedAt) > KEPT_MS) this.#entries.delete(id);
    if (this.#entries.size >= MOST) return undefined;
    const ended = this.#last.then(async () => {
      entry.search = await new EarlierSteps(this.#steps).search(runId, count);
      entry.endedAt = this.#clock.now();
    });
    const entry: Entry = { ended };
    this.#entries.set(idOf(runId, count), entry);
    this.#last = ended.catch(() => this.release(runId, count));
    return entry;
  }
}

function idOf(runId: string, count: number): string {
  return `${runId} ${count}`;
}
