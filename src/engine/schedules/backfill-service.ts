import type { JsonObject } from "../../core/json.ts";
import { InvalidInput, Refusal, refuseAt } from "../../core/problem.ts";
import { keyedTriggerOf, triggerForStored } from "../../core/schedule/keyed.ts";
import type { Plan } from "../../core/schedule/plan.ts";
import type { OccurrencesRequest } from "../../core/schedule/requests.ts";
import { answerOccurrences } from "../../core/schedule/requests.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import type { Instant, Period } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import type { AutomationName, StoredAutomation } from "../../store/automations.ts";
import type { Backfill } from "../../store/backfills.ts";
import type { Audit, Reads } from "../../store/store.ts";
import { calendarsOfTriggers } from "../automations/checker.ts";
import { liveVersion } from "../automations/drafts.ts";
import { assertPublished, assertTakesRuns, existingAutomation } from "../automations/refusals.ts";
import type { Environment } from "../environment.ts";
import { newId } from "../ids.ts";
import type { ScheduleService } from "./schedule-service.ts";
export interface BackfillOrder extends AutomationName, Period {
  key?: string | undefined;
  concurrency?: number | undefined;
  force?: boolean | undefined;
}

/** It can take seconds, so the API passes one that runs on another thread. */
type ListOccurrences = (request: OccurrencesRequest) => Promise<Instant[]>;

export async function findBackfill(
  { backfills }: Reads,
  { id: automationId, name }: StoredAutomation,
  id: string,
): Promise<Backfill> {
  const backfill = await backfills.find(automationId, id);
  if (backfill) return backfill;
  throw new Refusal("not_found", "backfill_not_found", `"${name}" has no backfill ${quote(id)}.`);
}

/** Begins and stops backfills. */
export class BackfillService {
  readonly #environment: Environment;
  readonly #schedules: ScheduleService;
  readonly #onBegun: () => void;

  constructor(environment: Environment, schedules: ScheduleService, onBegun: () => void) {
    this.#environment = environment;
    this.#schedules = schedules;
    this.#onBegun = onBegun;
  }

  /** The occurrences that a backfill would start runs for, the oldest first. */
  async plan(
    order: BackfillOrder,
    list: ListOccurrences = answerOccurrences,
  ): Promise<{ automation: StoredAutomation; occurrences: Instant[] }> {
    const {
      store: { read },
      clock,
      retentionMs,
    } = this.#environment;
    const { workspaceId, name, from, key = null } = order;
    const now = clock.now();
    const automation = existingAutomation(await read.automations.find(workspaceId, name), name);
    const { trigger, plan } = await this.#scheduleOf(automation, key);
    if (from < now - retentionMs && !order.force) {
      const message = `Runs from before ${formatInstant(now - retentionMs)} may have been removed, so nobody can tell what ran then. Begin later, or force the backfill to run those occurrences anyway.`;
      refuseAt(["from"], "beyond_retention", message);
    }
    // An occurrence that the scheduler has yet to decide on is its business.
    const to = Math.min(order.to, now, plan?.next ?? now);
    const all = await list({ trigger, from, to, dayLists: await calendarsOfTriggers([trigger], read, workspaceId) });
    const covered = new Set(await read.ticks.covered({ automationId: automation.id, key }, from, to));
    return { automation, occurrences: all.filter((at) => !covered.has(at)) };
  }

  async begin(order: BackfillOrder, list?: ListOccurrences, audit?: Audit<Backfill>): Promise<Backfill> {
    const { store, clock, random } = this.#environment;
    const { automation, occurrences } = await this.plan(order, list);
    assertTakesRuns(automation);
    const { workspaceId, name, from, to, key = null, concurrency = 1 } = order;
    const now = clock.now();
    const isEmpty = occurrences.length === 0;
    const backfill: Backfill = {
      id: newId("backfill", now, random),
      ...{ workspaceId, automationId: automation.id, automation: name, key, from, to, concurrency },
      ...{ total: occurrences.length, started: 0, skipped: 0 },
      status: isEmpty ? "finished" : "running",
      createdAt: now,
      finishedAt: isEmpty ? now : null,
    };
    await store.write(async ({ backfills }) => {
      const rival = (await backfills.running()).find((each) => each.automationId === automation.id && each.key === key);
      if (rival)
        throw new Refusal(
          "conflict",
          "backfill_running",
          `The backfill ${rival.id} is still at work on this schedule. Wait for it, or stop it.`,
        );
      await backfills.create(backfill, occurrences);
      return backfill;
    }, audit);
    this.#onBegun();
    return backfill;
  }

  /** The runs that it has started go on. */
  stop(automation: StoredAutomation, id: string, audit?: Audit): Promise<Backfill> {
    const { store, clock } = this.#environment;
    return store.write(async (transaction) => {
      await transaction.backfills.lock(id);
      const backfill = await findBackfill(transaction, automation, id);
      if (backfill.status !== "running") return backfill;
      const stopped: Backfill = { ...backfill, status: "stopped", finishedAt: clock.now() };
      await transaction.backfills.save(stopped, backfill.to);
      return stopped;
    }, audit);
  }

  async #scheduleOf(
    automation: StoredAutomation,
    key: string | null,
  ): Promise<{ trigger: JsonObject; plan: Plan | null }> {
    const { name, schedule } = automation;
    assertPublished(automation);
    if (schedule === null)
      throw new Refusal("conflict", "no_schedule", `"${name}" has no schedule, and so no occurrences.`);
    if (schedule.isKeyed && key === null)
      refuseAt(["key"], "invalid_field", `"${name}" has a schedule for each key. Say which.`);
    if (!schedule.isKeyed && key !== null)
      refuseAt(["key"], "invalid_field", `"${name}" has one schedule, without a key. Leave it out.`);
    const trigger = (await liveVersion(this.#environment.store.read, automation))?.definition.trigger as JsonObject;
    if (key === null) return { trigger, plan: automation.plan };
    const { stored, isRunning, problems } = await this.#schedules.find(automation, key);
    if (problems.length > 0) throw new InvalidInput(problems);
    return {
      trigger: triggerForStored(keyedTriggerOf(trigger).defaults, stored.fields),
      plan: isRunning ? stored.plan : null,
    };
  }
}
