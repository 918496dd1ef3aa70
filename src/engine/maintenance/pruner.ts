import { LIMITS } from "../../core/limits.ts";
import { DAY, type Instant, MINUTE } from "../../core/time/units.ts";
import { type PruneCursor, SWEEP_START } from "../../store/page.ts";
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
  /** Null for the sweep that has ended first, until the other has too. */
  #runsAfter: PruneCursor | null = SWEEP_START;
  #eventsAfter: PruneCursor | null = SWEEP_START;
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
    const before = now - retentionMs;
    const [runsAfter, eventsAfter] = [this.#runsAfter, this.#eventsAfter];
    const [pruned, ...counts] = await store.write(
      async ({ runs, ticks, metrics, automations, bulkJobs, backfills, schedules, posts, erasure, access }) =>
        [
          runsAfter ? await runs.prune(before, runsAfter, rows, now) : { count: 0, next: null },
          await ticks.prune(before, rows),
          await metrics.pruneBuckets(now - Math.max(retentionMs, SERIES_KEPT_MS), rows),
          await bulkJobs.prune(before, rows),
          await backfills.prune(before, rows),
          await schedules.pruneDeleted(rows),
          await posts.prune(now - Math.min(retentionMs, LIMITS.postDaysKept * DAY), rows),
          await erasure.prune(before, rows),
          await access.failures.prune(now, rows),
          await automations.purgeDeleted(AUTOMATIONS_PER_PASS),
        ] as const,
    );
    this.#runsAfter = pruned.next;
    this.#eventsAfter = eventsAfter && (await store.write(({ events }) => events.prune(before, eventsAfter, rows)));
    this.#rows = Math.min(2 * rows, ROWS_PER_PASS);
    if (this.#runsAfter ?? this.#eventsAfter) return now;
    this.#runsAfter = this.#eventsAfter = SWEEP_START;
    return pruned.count > 0 || counts.some((count) => count > 0) ? now : null;
  }
}
