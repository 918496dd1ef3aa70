import { Unreadable } from "../../core/problem.ts";
import { type Plan, replan, underPlan } from "../../core/schedule/plan.ts";
import type { Schedule } from "../../core/schedule/schedule.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import { ZONE_DATA_VERSION } from "../../core/time/zone.ts";
import type { PlannedAutomation, StoredAutomation } from "../../store/automations.ts";
import type { StoredTick } from "../../store/ticks.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { isTemporary, NOT_READ } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { LOCKED_RETRY_MS, Postponements } from "../postponements.ts";
import { expectToAdmit } from "../runs/overlap.ts";
import { BROKEN_RETRY_MS, scheduleWith, triggerDayUses, withPlan } from "./planning.ts";
import { type Decision, decideTicks } from "./ticks.ts";
import { Uptime } from "./uptime.ts";

const SCHEDULES_PER_PASS = 100;

type Decide = (automation: StoredAutomation, schedule: Schedule, planned: PlannedAutomation) => Decision;
type Outcome = { automation: StoredAutomation; ticks: StoredTick[] } | undefined;

/** Decides on due ticks. */
export class Scheduler implements LoopTask {
  readonly name = "scheduler";
  readonly longestSleepMs = SECOND;
  readonly postponed = new Postponements();
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #uptime = new Uptime();
  /** How far the search for plans from other zone data has come. Null once it is done. */
  #replannedUpToId: number | null = 0;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  pass(): Promise<Instant | null> {
    const now = this.#environment.clock.now();
    const afterId = this.#replannedUpToId;
    return this.#uptime.during(now, () => (afterId === null ? this.#tickSome(now) : this.#replanSome(afterId)));
  }

  async #tickSome(now: Instant): Promise<Instant> {
    const { store, clock } = this.#environment;
    const next = (await store.read.automations.nextTickDueAt(this.postponed.idsAt(now))) ?? Infinity;
    if (next > now) return Math.min(next, this.postponed.nextEnd());
    const tasks = await this.#writer.change("ticks", (batch) => {
      const { reader, now } = batch;
      this.#uptime.expect(batch);
      const due = reader.get("due ticks", ({ automations }) =>
        automations.takeDueForTick(now, SCHEDULES_PER_PASS, this.postponed.idsAt(now)),
      );
      const upSince = due.length > 0 ? this.#uptime.upSince(batch) : now;
      return this.#decideEach(batch, due, (automation, schedule, { loggedUpTo }) =>
        decideTicks(
          batch,
          { automation, schedule, key: null, data: {}, plan: automation.plan as Plan, loggedUpTo },
          upSince,
        ),
      );
    });
    // With none, other nodes have taken them all.
    return tasks.length > 0 ? next : clock.now() + LOCKED_RETRY_MS;
  }

  async #replanSome(afterId: number): Promise<Instant> {
    const { store, clock } = this.#environment;
    const stale = await store.read.automations.plannedWithOtherZoneData(ZONE_DATA_VERSION, afterId, SCHEDULES_PER_PASS);
    if (stale.length === 0) {
      this.#replannedUpToId = null;
      return clock.now();
    }
    const tasks = await this.#writer.change("ticks", (batch) => {
      const taken = batch.reader.get("stale plans", ({ automations }) => automations.takePlanned(stale));
      const inOrder = taken.toSorted((one, other) => one.id - other.id);
      const all = this.#decideEach(batch, inOrder, ({ plan }, schedule) => ({
        plan: replan(schedule, plan as Plan),
        ticks: [],
      }));
      return new Map(inOrder.map(({ id }, index) => [id, all[index] as Task]));
    });
    for (const id of stale) {
      const task = tasks.get(id);
      // One that this node cannot read is left to another.
      if (!(task?.isDone || task?.error instanceof Unreadable)) break;
      this.#replannedUpToId = id;
    }
    return clock.now() + (this.#replannedUpToId === afterId ? LOCKED_RETRY_MS : 0);
  }

  /** Stores the plan and the ticks that `decide` gives for each. Their rows are locked already. */
  #decideEach(batch: Batch, all: PlannedAutomation[], decide: Decide): Task<Outcome>[] {
    const tasks = all.map((planned) => {
      batch.catalog.expect(planned);
      expectToAdmit(batch, planned, null, true);
      const task = batch.spawn(() => decideOrPutOff(batch, planned, decide));
      batch.afterCommit(() => {
        // The stored plan stays, since another node may be able to go on at once.
        if (task.isOpen && task.error !== NOT_READ) this.postponed.add(planned.id, task.error, batch.now);
      });
      return task;
    });
    batch.onWrite(async ({ automations, ticks }) => {
      const outcomes = tasks.flatMap(({ result }) => result ?? []);
      await automations.savePlans(outcomes.map(({ automation }) => automation));
      await ticks.add(outcomes.flatMap(({ automation, ticks }) => ticks.map((tick) => ({ automation, tick }))));
    });
    return tasks;
  }
}

/** A schedule that fails is put off, so that it stops no other. */
function decideOrPutOff(batch: Batch, planned: PlannedAutomation, decide: Decide): Outcome {
  const { catalog, journal, now } = batch;
  const automation = catalog.named(planned);
  if (automation?.plan == null) return undefined;
  try {
    return journal.atomically(() => {
      const live = catalog.liveVersion(automation);
      const uses = triggerDayUses(live);
      const days = uses.length > 0 ? catalog.dayLists(automation.workspaceId, uses) : {};
      const schedule = underPlan(scheduleWith(live, days) as Schedule, automation.plan);
      const { plan, ticks } = decide(automation, schedule, planned);
      return { automation: withPlan(automation, plan), ticks };
    });
  } catch (error) {
    if (isTemporary(error)) throw error;
    const details = { err: error, automation: automation.name };
    batch.afterCommit(() => batch.environment.log.error(details, "A schedule failed, and will be tried again."));
    const tickDueAt = Math.max(automation.tickDueAt ?? now, now + BROKEN_RETRY_MS);
    return { automation: { ...automation, tickDueAt }, ticks: [] };
  }
}
