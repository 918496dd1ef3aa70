import { LIMITS } from "../../core/limits.ts";
import { DAY, type Instant, MINUTE } from "../../core/time/units.ts";
import type { PruneCursor } from "../../store/events.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";

const ROWS_PER_PASS = 250;
const AUTOMATIONS_PER_PASS = 10;
const SERIES_KEPT_MS = 400 * DAY;

/** Removes what is past retention, in small steps so that timers never wait for it. */
export class Pruner implements LoopTask {
  readonly name = "pruner";
  readonly longestSleepMs = MINUTE;
  readonly #environment: Environment;
  /** Events that are still needed stay, so a sweep has to remember how far it has come. */
  #eventsAfter: PruneCursor | null = null;
  #rows = ROWS_PER_PASS;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock, retentionMs } = this.#environment;
    const now = clock.now();
    const rows = this.#rows;
    // Deleting takes room too, so after a pass that has failed on a full disk, a smaller one may succeed.
    this.#rows = Math.ceil(rows / 4);
    const removed = await store.write(
      async ({ runs, ticks, metrics, automations, bulkJobs, backfills, schedules, posts, erasure, access }) => [
        await runs.prune(now - retentionMs, rows, now),
        await ticks.prune(now - retentionMs, rows),
        await metrics.pruneBuckets(now - Math.max(retentionMs, SERIES_KEPT_MS), rows),
        await bulkJobs.prune(now - retentionMs, rows),
        await backfills.prune(now - retentionMs, rows),
        await schedules.pruneDeleted(rows),
        await posts.prune(now - Math.min(retentionMs, LIMITS.postDaysKept * DAY), rows),
        await erasure.prune(now - retentionMs, rows),
        await access.failures.prune(now, rows),
        await automations.purgeDeleted(AUTOMATIONS_PER_PASS),
      ],
    );
    this.#eventsAfter = await store.write(({ events }) => events.prune(now - retentionMs, this.#eventsAfter, rows));
    this.#rows = Math.min(2 * rows, ROWS_PER_PASS);
    return this.#eventsAfter !== null || removed.some((count) => count > 0) ? now : null;
  }
}
