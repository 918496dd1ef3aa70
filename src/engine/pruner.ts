import { DAY, type Instant, MINUTE } from "../core/time/units.ts";
import type { PruneCursor } from "../store/events.ts";
import type { Environment } from "./environment.ts";
import type { Duty } from "./loop.ts";

const ROWS_PER_PASS = 250;
const AUTOMATIONS_PER_PASS = 10;
const SERIES_KEPT_MS = 400 * DAY;

/** Removes what is past retention, in small steps so that timers never wait for it. */
export class Pruner implements Duty {
  readonly name = "pruner";
  readonly longestSleepMs = MINUTE;
  readonly #environment: Environment;
  /** Events that are still needed stay, so a sweep has to remember how far it has come. */
  #eventsAfter: PruneCursor | null = null;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock, retentionMs } = this.#environment;
    const now = clock.now();
    const removed = await store.write(async ({ runs, ticks, metrics, automations, bulkJobs }) => [
      await runs.prune(now - retentionMs, ROWS_PER_PASS),
      await ticks.prune(now - retentionMs, ROWS_PER_PASS),
      await metrics.pruneBuckets(now - Math.max(retentionMs, SERIES_KEPT_MS), ROWS_PER_PASS),
      await bulkJobs.prune(now - retentionMs, ROWS_PER_PASS),
      await automations.purgeDeleted(AUTOMATIONS_PER_PASS),
    ]);
    this.#eventsAfter = await store.write(({ events }) =>
      events.prune(now - retentionMs, this.#eventsAfter, ROWS_PER_PASS),
    );
    return this.#eventsAfter !== null || removed.some((count) => count > 0) ? now : null;
  }
}
