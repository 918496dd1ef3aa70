import { dueAtOf } from "../core/run/run.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { Page } from "../store/page.ts";
import type { DuePlace, StoredRun } from "../store/runs.ts";
import { advance } from "./advance.ts";
import type { Environment } from "./environment.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";
import type { RunBatch } from "./run-batch.ts";
import type { Slots } from "./slots.ts";
import type { Worker } from "./worker.ts";

// Few enough that a pass is short.
const RUNS_PER_PASS = 80;
// Fewer than the claimer takes in a turn, so that a backlog shrinks.
const RUNS_PER_SHORT_PASS = 32;
const SHARED_FOR_MS = SECOND;
const RUNS_PER_LANE = 16;
const LANES = 3;

interface Lane {
  /** An automation's id. */
  overtakes: number;
  /** How far it has come, so that it goes over the burst only once. */
  from: DuePlace;
}

/** Moves on the runs whose wake time, lease or deadline has come. */
export class Dispatcher implements Duty {
  readonly name = "dispatcher";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #worker: Worker;
  readonly #slots: Slots;
  readonly #lanes: Lane[] = [];
  /** Where the last pass stopped, if its page was full. */
  #head: DuePlace | undefined;
  #overtakenAt: Instant = Number.NEGATIVE_INFINITY;

  constructor(environment: Environment, ledger: Ledger, worker: Worker, slots: Slots) {
    this.#environment = environment;
    this.#ledger = ledger;
    this.#worker = worker;
    this.#slots = slots;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const dueAt = await store.read.runs.nextDueAt();
    if (dueAt === null || dueAt > clock.now()) return dueAt;
    await this.#ledger.change(async (batch) => {
      const head = this.#head;
      this.#head = undefined;
      // Those that overtake get a short batch of their own, and so do not wait for a page of the burst.
      if (head && (await this.#overtake(batch, head))) {
        this.#overtakenAt = batch.now;
        return;
      }
      const page = await (await batch.saved()).runs.due(batch.now, this.#pageSize(head, batch.now));
      await this.#moveOn(batch, page.items);
      this.#head = endOf(page);
      if (this.#head === undefined) this.#lanes.length = 0;
    });
    return dueAt;
  }

  #pageSize(head: DuePlace | undefined, now: Instant): number {
    // While other automations have runs due too, a burst gives up some speed for their sake.
    if (Math.abs(now - this.#overtakenAt) < SHARED_FOR_MS) return RUNS_PER_SHORT_PASS;
    if (head === undefined) return RUNS_PER_PASS;
    // A run that cannot claim a slot as it wakes is written once more, so a burst keeps pace with its slots.
    const room = this.#slots.backlog.has(head.automationId) ? 0 : this.#slots.availableTo(head.automationId);
    return Math.min(Math.max(room, RUNS_PER_SHORT_PASS), RUNS_PER_PASS);
  }

  /** Sees to runs behind the automations that fill pages, so that a burst makes no other late. Tells if there were any. */
  async #overtake(batch: RunBatch, first: DuePlace): Promise<boolean> {
    const lanes = this.#lanes;
    let [depth, moved] = [0, 0];
    for (let head: DuePlace | undefined = first; head && depth < LANES; depth++) {
      if (lanes[depth]?.overtakes !== head.automationId)
        lanes.splice(depth, LANES, { overtakes: head.automationId, from: head });
      const lane = lanes[depth] as Lane;
      const crowding = lanes.slice(0, depth + 1).map(({ overtakes }) => overtakes);
      const page = await (await batch.saved()).runs.dueBeside(crowding, lane.from, batch.now, RUNS_PER_LANE);
      await this.#moveOn(batch, page.items);
      moved += page.items.length;
      head = endOf(page);
      lane.from = head ?? { dueAt: batch.now, automationId: 0 };
    }
    lanes.length = depth;
    return moved > 0;
  }

  async #moveOn(batch: RunBatch, due: StoredRun[]): Promise<void> {
    for (const run of due) {
      // A lease that runs out on an attempt of our own is renewed. On any other, the attempt was interrupted.
      const held = this.#worker.attemptHeld(run);
      await advance(batch, run, held ? { type: "renew", of: held } : { type: "timer" });
    }
  }
}

/** Nothing if no more are due. */
function endOf({ items, next }: Page<StoredRun>): DuePlace | undefined {
  if (next === null) return undefined;
  const last = items.at(-1) as StoredRun;
  return { dueAt: dueAtOf(last) as Instant, automationId: last.automationId };
}
