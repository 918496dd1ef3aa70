import { setImmediate as yieldTurn } from "node:timers/promises";
import type { CallItem } from "../../core/steps/call.ts";
import type { Entry } from "../../core/steps/step.ts";
import type { Instant } from "../../core/time/units.ts";
import { SECOND } from "../../core/time/units.ts";
import type { Clock } from "../clock.ts";
import type { Batch } from "../commit/batch.ts";
import { Locked } from "../commit/obstacles.ts";

/** Each holds a long list. */
const MOST = 2;
const ITEMS_PER_TURN = 1000;
/** Nobody comes for a result if the run has ended meanwhile, or another node has moved it. */
const KEPT_MS = 5 * SECOND;

interface Prepared {
  ended: Promise<void>;
  /** Gives the entry, or throws what resolving it threw. */
  result?: () => Entry;
  endedAt?: Instant;
}

/** Resolves the children of calls over long lists outside any batch, a few at a time. The run waits for that. */
export class LongEntries {
  readonly #clock: Clock;
  readonly #prepared = new Map<string, Prepared>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Throws `Locked` until the entry is ready. */
  take(batch: Batch, id: string, enter: () => Entry): Entry {
    const prepared = this.#prepared.get(id) ?? this.#start(id, enter);
    if (prepared?.result === undefined) throw new Locked([], prepared?.ended);
    batch.afterCommit(() => this.#prepared.delete(id));
    return prepared.result();
  }

  #start(id: string, enter: () => Entry): Prepared | undefined {
    const now = this.#clock.now();
    for (const [other, { endedAt = now }] of this.#prepared)
      if (Math.abs(now - endedAt) > KEPT_MS) this.#prepared.delete(other);
    if (this.#prepared.size >= MOST) return undefined;
    const prepared: Prepared = {
      ended: resolveAll(enter() as Extract<Entry, { kind: "call" }>).then((result) => {
        Object.assign(prepared, { result, endedAt: this.#clock.now() });
      }),
    };
    this.#prepared.set(id, prepared);
    return prepared;
  }
}

async function resolveAll(entry: Extract<Entry, { kind: "call" }>): Promise<() => Entry> {
  const items: CallItem[] = [];
  try {
    for (const item of entry.items) if (items.push(item) % ITEMS_PER_TURN === 0) await yieldTurn();
    return () => ({ ...entry, items });
  } catch (error) {
    return () => {
      throw error;
    };
  }
}
