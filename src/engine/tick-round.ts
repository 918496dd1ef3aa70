import { OWN_EVENTS } from "../core/event/event.ts";
import { ACTIVE_STATUSES } from "../core/run/run.ts";
import { startOf } from "../core/schedule/jitter.ts";
import { firstOccurrence } from "../core/schedule/occurrences.ts";
import { type Plan, planAfter, replan } from "../core/schedule/plan.ts";
import type { Schedule } from "../core/schedule/schedule.ts";
import { type DueTicks, outcomeOf, sortDueTicks } from "../core/schedule/tick.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { StoredRun } from "../store/runs.ts";
import type { StoredTick, TickEntry, TickReads } from "../store/ticks.ts";
import { admit } from "./admission.ts";
import type { Observer } from "./environment.ts";
import { ownEvent } from "./events/outbox.ts";
import { findBlocker } from "./overlap.ts";
import { missedTicks, undecidedPart } from "./planning.ts";
import type { RunBatch } from "./run-batch.ts";

/** What is read once for the whole round. No automation's tick changes it for another. */
interface Standing {
  upSince: Instant;
  ticks: TickReads;
  latestTicks: Map<number, Instant>;
  withActiveRuns: Set<number>;
}

/** Decides on the due ticks of some automations within one batch, on each once. */
export class TickRound {
  readonly #batch: RunBatch;
  readonly #standing: Standing;
  readonly #decided: TickEntry[] = [];

  static async begin(batch: RunBatch, due: StoredAutomation[], upSince: Instant): Promise<TickRound> {
    const { ticks, metrics } = await batch.saved();
    const ids = due.map(({ id }) => id);
    const latestTicks = await ticks.latestOf(ids);
    return new TickRound(batch, {
      upSince,
      ticks,
      latestTicks,
      withActiveRuns: await metrics.automationsWithActiveRuns(ids),
    });
  }

  private constructor(batch: RunBatch, standing: Standing) {
    this.#batch = batch;
    this.#standing = standing;
  }

  /** Gives the automation's next plan. */
  async decide(automation: StoredAutomation, schedule: Schedule): Promise<Plan> {
    const { now } = this.#batch;
    const { upSince, ticks, latestTicks } = this.#standing;
    const { id } = automation;
    const plan = automation.plan as Plan;
    // A plan can be older than its days: a node with other holidays may have made it.
    if (schedule.daysOff && firstOccurrence(schedule, plan.next as Instant) !== plan.next)
      return replan(schedule, plan);
    const due = sortDueTicks(schedule, plan.next as Instant, now, upSince);
    const missed = due.missed && (await undecidedPart(ticks, id, schedule, due.missed));
    const decided = missed ? [missedTicks(missed, now)] : [];
    // After the clock was set back, a resumed schedule can meet an occurrence that has had its turn.
    const { candidate } = due;
    const isPastTheLog = candidate && candidate.at > (latestTicks.get(id) ?? Number.NEGATIVE_INFINITY);
    if (candidate && (isPastTheLog || !(await ticks.has(id, candidate.at))))
      decided.push(await this.#startOrSkip(automation, schedule, candidate));
    for (const tick of decided) this.#decided.push({ automation, tick });
    return planAfter(schedule, due);
  }

  /** Logs the ticks, and tells of those that started no run. */
  async end(observer: Observer): Promise<void> {
    const batch = this.#batch;
    await (await batch.saved()).ticks.add(this.#decided);
    for (const { automation, tick } of this.#decided) {
      const { at, outcome, until, runId, blockedBy } = tick;
      batch.afterCommit(() => observer.tickDecided(outcome));
      if (runId !== null) continue;
      const data = { at: formatInstant(at), outcome, until: formatInstant(until), blocked_by: blockedBy };
      batch.outbox.push(ownEvent(OWN_EVENTS.tickSkipped, automation, data));
    }
  }

  async #startOrSkip(
    automation: StoredAutomation,
    schedule: Schedule,
    { at, isCatchUp }: NonNullable<DueTicks["candidate"]>,
  ): Promise<StoredTick> {
    const batch = this.#batch;
    const filter = { workspaceId: automation.workspaceId, automationId: automation.id, statuses: ACTIVE_STATUSES };
    const active = async (limit: number): Promise<StoredRun[]> =>
      (await (await batch.saved()).runs.list(filter, { limit })).items;
    const mayOverlap = schedule.overlap === "skip" && this.#standing.withActiveRuns.has(automation.id);
    const anyActive = mayOverlap ? await findBlocker(batch, active, startOf(schedule, at)) : undefined;
    const trigger = { type: "schedule" as const, data: {}, scheduledAt: at };
    const { started, blocker } = anyActive
      ? { started: undefined, blocker: anyActive }
      : await admit(batch, automation, { key: null, trigger, idempotency: null });
    return {
      at,
      outcome: blocker ? "overlap" : outcomeOf(schedule, isCatchUp, false),
      runId: started?.run.id ?? null,
      blockedBy: blocker?.id ?? null,
      until: null,
      decidedAt: batch.now,
    };
  }
}
