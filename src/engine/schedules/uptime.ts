// Passes come at least every second. A longer silence means that the machine slept, the clock jumped
// or the database was away, and ticks age through that as they do through a restart.

import type { Instant } from "../../core/time/units.ts";
import { SECOND } from "../../core/time/units.ts";
import type { Batch } from "../commit/batch.ts";

const OUTAGE_MS = 10 * SECOND;
const SHARED_EVERY_MS = SECOND;

type Shared = { upSince: Instant; at: Instant };

/** Knows when the last outage ended, for the loops that decide on ticks. */
export class Uptime {
  #upSince: Instant = Number.NEGATIVE_INFINITY;
  #lastPassAt: Instant = Number.NEGATIVE_INFINITY;

  /** A pass that fails does not count. */
  async during<Result>(now: Instant, pass: () => Promise<Result>): Promise<Result> {
    if (Math.abs(now - this.#lastPassAt) > OUTAGE_MS) this.#upSince = now;
    const result = await pass();
    this.#lastPassAt = now;
    return result;
  }

  expect({ reader }: Batch): void {
    reader.want("scheduler", ({ state }) => state.get("scheduler"));
  }

  /** A node that joins during a backlog must not take its own start for the end of an outage. */
  upSince(batch: Batch): Instant {
    const { now, reader } = batch;
    const last = reader.get("scheduler", ({ state }) => state.get<Shared>("scheduler"));
    const ageMs = last ? Math.abs(now - last.at) : Number.POSITIVE_INFINITY;
    if (last && ageMs <= OUTAGE_MS) this.#upSince = Math.min(this.#upSince, last.upSince);
    const upSince = this.#upSince;
    // All nodes write this one row, and wait for each other's commits when they do.
    if (ageMs >= SHARED_EVERY_MS) batch.onWrite(({ state }) => state.set("scheduler", { upSince, at: now }));
    return upSince;
  }
}
