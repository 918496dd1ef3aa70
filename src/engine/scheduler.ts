import { OWN_EVENTS } from "../core/event/event.ts";
import { ACTIVE_STATUSES } from "../core/run/run.ts";
import { startOf } from "../core/schedule/jitter.ts";
import { firstOccurrence } from "../core/schedule/occurrences.ts";
import { type Plan, planAfter, replan } from "../core/schedule/plan.ts";
import type { Schedule } from "../core/schedule/schedule.ts";
import { type DueTicks, outcomeOf, sortDueTicks } from "../core/schedule/tick.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import { ZONE_DATA_VERSION } from "../core/time/zone.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { StoredRun } from "../store/runs.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { StoredTick } from "../store/ticks.ts";
import { admit } from "./admission.ts";
import type { Environment } from "./environment.ts";
import { ownEvent } from "./events/outbox.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";
import { findBlocker } from "./overlap.ts";
import { liveSchedule, missedTicks, undecidedPart, withPlan } from "./planning.ts";
import type { RunBatch } from "./run-batch.ts";

const SCHEDULES_PER_PASS = 200;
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
        if (due.length > 0) await this.#shareUpSince(batch);
        await this.#forEach(batch, due, (automation, schedule) => this.#decide(batch, automation, schedule));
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
    const transaction = await batch.saved();
    for (const automation of automations) {
      try {
        const schedule = (await liveSchedule(automation, batch.versions, batch.almanacs)) as Schedule;
        await transaction.automations.update(withPlan(automation, await work(automation, schedule)));
      } catch (error) {
        if (error instanceof StoreUnavailable) throw error;
        this.#environment.log.error(
          { err: error, automation: automation.name },
          "A schedule failed, and will be tried again.",
        );
        const tickDueAt = Math.max(automation.tickDueAt ?? batch.now, batch.now + BROKEN_RETRY_MS);
        await transaction.automations.update({ ...automation, tickDueAt });
      }
    }
  }

  async #decide(batch: RunBatch, automation: StoredAutomation, schedule: Schedule): Promise<Plan> {
    const plan = automation.plan as Plan;
    // A plan can be older than its days: a node with other holidays may have made it.
    if (schedule.daysOff && firstOccurrence(schedule, plan.next as Instant) !== plan.next)
      return replan(schedule, plan);
    const { ticks } = await batch.saved();
    const due = sortDueTicks(schedule, plan.next as Instant, batch.now, this.#upSince);
    const missed = due.missed && (await undecidedPart(ticks, automation.id, schedule, due.missed));
    const decided = missed ? [missedTicks(missed, batch.now)] : [];
    // After the clock was set back, a resumed schedule can meet an occurrence that has had its turn.
    if (due.candidate && !(await ticks.has(automation.id, due.candidate.at))) {
      decided.push(await this.#startOrSkip(batch, automation, schedule, due.candidate));
    }
    for (const tick of decided) {
      await ticks.add(automation, tick);
      if (tick.runId === null) {
        const data = {
          at: formatInstant(tick.at),
          outcome: tick.outcome,
          until: formatInstant(tick.until),
          blocked_by: tick.blockedBy,
        };
        batch.outbox.push(ownEvent(OWN_EVENTS.tickSkipped, automation, data));
      }
      batch.afterCommit(() => this.#environment.observer.tickDecided(tick.outcome));
    }
    return planAfter(schedule, due);
  }

  async #startOrSkip(
    batch: RunBatch,
    automation: StoredAutomation,
    schedule: Schedule,
    { at, isCatchUp }: NonNullable<DueTicks["candidate"]>,
  ): Promise<StoredTick> {
    const filter = { workspaceId: automation.workspaceId, automationId: automation.id, statuses: ACTIVE_STATUSES };
    const active = async (limit: number): Promise<StoredRun[]> =>
      (await (await batch.saved()).runs.list(filter, { limit })).items;
    const anyActive = schedule.overlap === "skip" ? await findBlocker(batch, active, startOf(schedule, at)) : undefined;
    const trigger = { type: "schedule" as const, data: {}, scheduledAt: at };
    const { started, blocker } = anyActive
      ? { started: undefined, blocker: anyActive }
      : await admit(batch, automation, { key: null, trigger, idempotency: null });
    const outcome = blocker ? "overlap" : outcomeOf(schedule, isCatchUp, false);
    return {
      at,
      outcome,
      runId: started?.run.id ?? null,
      blockedBy: blocker?.id ?? null,
      until: null,
      decidedAt: batch.now,
    };
  }
}
