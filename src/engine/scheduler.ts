import { type Plan, replan } from "../core/schedule/plan.ts";
import type { Schedule } from "../core/schedule/schedule.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import { ZONE_DATA_VERSION } from "../core/time/zone.ts";
import type { StoredAutomation } from "../store/automations.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { Environment } from "./environment.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";
import { liveSchedule, withPlan } from "./planning.ts";
import type { RunBatch } from "./run-batch.ts";
import { TickRound } from "./tick-round.ts";

const SCHEDULES_PER_PASS = 100;
const BROKEN_RETRY_MS = 10 * SECOND;
// Passes come at least every second. A longer silence means that the machine slept, the clock jumped
// or the database was away, and ticks age through that as they do through a restart.
const OUTAGE_MS = 10 * SECOND;

/** Decides on due ticks. A tick's run, its log entry and the schedule's new cursor are one write. */
export class Scheduler implements Duty {
  readonly name = "scheduler";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;

  #upSince: Instant = Number.NEGATIVE_INFINITY;
  #lastPassAt: Instant = Number.NEGATIVE_INFINITY;
  /** How far the search for plans from other zone data has come. Null once it is done. */
  #replannedUpToId: number | null = 0;

  constructor(environment: Environment, ledger: Ledger) {
    this.#environment = environment;
    this.#ledger = ledger;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const now = clock.now();
    if (Math.abs(now - this.#lastPassAt) > OUTAGE_MS) this.#upSince = now;
    const next = this.#replannedUpToId === null ? await store.read.automations.nextTickDueAt() : now;
    if (this.#replannedUpToId !== null) await this.#replanSome(this.#replannedUpToId);
    else if (next !== null && next <= now) {
      await this.#ledger.change(async (batch) => {
        const { automations } = await batch.saved();
        const due = await automations.dueForTick(batch.now, SCHEDULES_PER_PASS);
        if (due.length === 0) return;
        await this.#shareUpSince(batch);
        const round = await TickRound.begin(batch, due, this.#upSince);
        await this.#forEach(batch, due, (automation, schedule) => round.decide(automation, schedule));
        await round.end(this.#environment.observer);
      });
    }
    this.#lastPassAt = now;
    return next;
  }

  /** A node that joins during a backlog must not take its own start for the end of an outage. */
  async #shareUpSince(batch: RunBatch): Promise<void> {
    const { state } = await batch.saved();
    const last = await state.get<{ upSince: Instant; at: Instant }>("scheduler");
    if (last && Math.abs(batch.now - last.at) <= OUTAGE_MS) this.#upSince = Math.min(this.#upSince, last.upSince);
    await state.set("scheduler", { upSince: this.#upSince, at: batch.now });
  }

  async #replanSome(afterId: number): Promise<void> {
    const { automations } = this.#environment.store.read;
    const [first] = await automations.plannedWithOtherZoneData(ZONE_DATA_VERSION, afterId, 1);
    if (first === undefined) {
      this.#replannedUpToId = null;
      return;
    }
    this.#replannedUpToId = await this.#ledger.change(async (batch) => {
      const transaction = await batch.saved();
      const stale = await transaction.automations.plannedWithOtherZoneData(
        ZONE_DATA_VERSION,
        afterId,
        SCHEDULES_PER_PASS,
      );
      await this.#forEach(batch, stale, async (automation, schedule) => replan(schedule, automation.plan as Plan));
      return stale.at(-1)?.id ?? null;
    });
  }

  /** Stores the plan that `work` gives for each. One that fails is put off, so that it stops no other. */
  async #forEach(
    batch: RunBatch,
    automations: StoredAutomation[],
    work: (automation: StoredAutomation, schedule: Schedule) => Promise<Plan>,
  ): Promise<void> {
    const planned: StoredAutomation[] = [];
    await batch.meet(automations);
    for (const automation of automations) {
      try {
        const schedule = (await liveSchedule(automation, batch.versions, batch.almanacs)) as Schedule;
        planned.push(withPlan(automation, await work(automation, schedule)));
      } catch (error) {
        if (error instanceof StoreUnavailable) throw error;
        this.#environment.log.error(
          { err: error, automation: automation.name },
          "A schedule failed, and will be tried again.",
        );
        const tickDueAt = Math.max(automation.tickDueAt ?? batch.now, batch.now + BROKEN_RETRY_MS);
        planned.push({ ...automation, tickDueAt });
      }
    }
    await (await batch.saved()).automations.savePlans(planned);
  }
}
