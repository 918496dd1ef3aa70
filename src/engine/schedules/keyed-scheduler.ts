import type { KeyedState } from "../../core/schedule/keyed-plan.ts";
import { SLACK_MS } from "../../core/schedule/keyed-plan.ts";
import { startDueAt, underPlan } from "../../core/schedule/plan.ts";
import type { Instant } from "../../core/time/units.ts";
import { SECOND } from "../../core/time/units.ts";
import type { AutomationName, StoredAutomation } from "../../store/automations.ts";
import type { KeyedWork, ScheduleQuery, StoredSchedule, TakenSchedule } from "../../store/schedules.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { isTemporary, Locked, NOT_READ } from "../commit/obstacles.ts";
import { allSettled } from "../commit/reader.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { Postponements } from "../postponements.ts";
import { expectToAdmit } from "../runs/overlap.ts";
import { scheduleInBatch, updateInBatch, withKeyedPlan } from "./keyed-schedules.ts";
import { BROKEN_RETRY_MS, withKeyedState } from "./planning.ts";
import { RULES_VERSION } from "./rules.ts";
import { decideTicks } from "./ticks.ts";
import { Uptime } from "./uptime.ts";

const SCHEDULES_PER_PASS = 128;
const AUTOMATIONS_PER_PASS = 16;

/** Decides on the due ticks of keyed schedules, and plans those again that a change has yet to reach. */
export class KeyedScheduler implements LoopTask {
  readonly name = "scheduler of keys";
  readonly longestSleepMs = SECOND;
  readonly postponed = new Postponements();
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #uptime = new Uptime();
  #hasCheckedRules = false;
  #lastId = 0;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  pass(): Promise<Instant | null> {
    const now = this.#environment.clock.now();
    return this.#uptime.during(now, () => this.#serveSome(now));
  }

  async #serveSome(now: Instant): Promise<Instant> {
    const all = await this.#environment.store.read.schedules.work();
    if (!this.#hasCheckedRules) return this.#checkRules(all, now);
    const postponed = this.postponed.idsAt(now);
    const open = all.filter(({ id }) => !postponed.includes(id));
    const busy = open.filter((work) => queriesFor(work, now, 1).length > 0);
    if (busy.length === 0) {
      const times = open.flatMap(({ firstDueAt, firstGapAt }) => [firstDueAt ?? Infinity, firstGapAt ?? Infinity]);
      return times.reduce((first, at) => Math.min(first, at), this.postponed.nextEnd());
    }
    const inTurn = [...busy.filter(({ id }) => id > this.#lastId), ...busy.filter(({ id }) => id <= this.#lastId)];
    const served = inTurn.slice(0, AUTOMATIONS_PER_PASS);
    this.#lastId = (served.length < inTurn.length ? served.at(-1) : served[0])?.id as number;
    const tasks = await this.#writer.change("keyed ticks", (batch) => this.#serve(batch, served));
    for (const [index, { id }] of served.entries()) {
      const own = tasks[index] as Task[];
      // Without a task, other nodes have taken them all.
      if (own.every(({ isOpen, error }) => isOpen && error !== NOT_READ))
        this.postponed.add(id, own[0]?.error ?? new Locked(), this.#environment.clock.now());
    }
    return now;
  }

  /** Only at the start, so that nodes with different rules do not undo each other's plans again and again. */
  async #checkRules(all: KeyedWork[], now: Instant): Promise<Instant> {
    const { store } = this.#environment;
    const found = all.length > 0 ? await store.read.automations.byIds(all.map(({ id }) => id)) : [];
    const outdated = found.filter(({ keyed }) => keyed?.rules !== RULES_VERSION);
    if (outdated.length > 0)
      await store.write(async ({ automations }) => {
        for (const each of await automations.findEachForUpdate(outdated))
          await automations.update(withKeyedState(each, now));
      });
    this.#hasCheckedRules = true;
    return now;
  }

  /** Gives each automation's tasks. */
  #serve(batch: Batch, served: KeyedWork[]): Task[][] {
    const { now, reader, catalog, schedules } = batch;
    this.#uptime.expect(batch);
    for (const work of served) catalog.expect(work);
    const limit = Math.ceil(SCHEDULES_PER_PASS / served.length);
    const found = reader.get("due schedules", async (transaction) => {
      const queries = served.flatMap((work) => queriesFor(work, now, limit));
      const kinds = [...new Set(queries.map(({ kind }) => kind))];
      const pages = kinds.map((kind) => transaction.schedules.take(queries.filter((query) => query.kind === kind)));
      return (await allSettled(pages)).flat();
    });
    const upSince = this.#uptime.upSince(batch);
    const tasks = new Map(served.map((work) => [work.id, { work, own: [] as Task[] }]));
    // The batch may run out of time. In this order, each page has had about as much of it by then.
    const queue = found.flatMap((page) => page.map((taken, place) => ({ taken, place })));
    for (const { taken } of queue.sort((one, other) => one.place - other.place)) {
      const { work, own } = tasks.get(taken.automationId) as { work: KeyedWork; own: Task[] };
      schedules.adopt([taken]);
      if ((taken.dueAt ?? Infinity) <= now) expectToAdmit(batch, work, taken.key, true);
      own.push(batch.spawn(() => decideOrPutOff(batch, work, taken, upSince)));
    }
    return [...tasks.values()].map(({ own }) => own);
  }
}

/** Due ticks get most of a pass, and the rest still goes on beside them. */
function queriesFor(work: KeyedWork, now: Instant, limit: number): ScheduleQuery[] {
  const { id: automationId, revision, firstDueAt, firstGapAt, lowestRevision, latestFrom } = work;
  const isDue = (firstDueAt ?? Infinity) <= now;
  const rest = { automationId, limit: isDue ? Math.ceil(limit / 8) : limit };
  const queries: (ScheduleQuery | false)[] = [
    isDue && { automationId, limit, kind: "due", bound: now },
    (lowestRevision ?? revision) < revision && { ...rest, kind: "stale", bound: revision },
    (firstGapAt ?? Infinity) <= now && { ...rest, kind: "gap", bound: now },
    (latestFrom ?? now) > now + SLACK_MS && { ...rest, kind: "ahead", bound: now + SLACK_MS },
  ];
  return queries.filter((query) => query !== false);
}

/** A schedule that fails is put off, so that it stops no other. */
function decideOrPutOff(batch: Batch, name: AutomationName, taken: TakenSchedule, upSince: Instant): void {
  const { catalog, schedules, journal, now } = batch;
  const automation = catalog.named(name);
  const stored = schedules.find(taken);
  if (automation?.id !== taken.automationId || !automation.keyed?.isOn || stored === undefined || stored.isPaused)
    return;
  try {
    journal.atomically(() => decide(batch, automation, stored, taken.loggedUpTo, upSince));
  } catch (error) {
    if (isTemporary(error)) throw error;
    const details = { err: error, automation: automation.name, key: stored.key };
    batch.afterCommit(() => batch.environment.log.error(details, "A schedule failed, and will be tried again."));
    schedules.put(stored, putOff(stored, automation.keyed, now));
  }
}

/** Only its due time brings it back, and it is then planned from where it stood. */
function putOff(stored: StoredSchedule, state: KeyedState, now: Instant): StoredSchedule {
  const plan = stored.plan && { ...stored.plan, from: Math.min(stored.plan.from, now), gapAt: undefined };
  return { ...stored, plan, revision: state.revision, dueAt: now + BROKEN_RETRY_MS };
}

function decide(
  batch: Batch,
  automation: StoredAutomation,
  stored: StoredSchedule,
  loggedUpTo: Instant | null,
  upSince: Instant,
): void {
  const { now, schedules } = batch;
  const timetable = scheduleInBatch(batch, automation, stored);
  const wasPutOff = stored.dueAt !== startDueAt(stored.plan);
  const current = updateInBatch(batch, automation, wasPutOff ? { ...stored, revision: 0 } : stored, timetable);
  const { key, subject, data, plan } = current;
  if (timetable === undefined) {
    const details = { automation: automation.name, key };
    batch.afterCommit(() =>
      batch.environment.log.warn(details, "A schedule does not fit the new defaults, and has stopped."),
    );
    schedules.put(stored, withKeyedPlan(current, null));
  } else if (plan !== null && Math.min(startDueAt(plan) ?? Infinity, plan.gapAt ?? Infinity) <= now) {
    const schedule = underPlan(timetable, plan);
    const decision = decideTicks(batch, { automation, key, subject, data, schedule, plan, loggedUpTo }, upSince);
    schedules.put(stored, withKeyedPlan(current, decision.plan));
    schedules.log(automation, decision.ticks);
  }
}
