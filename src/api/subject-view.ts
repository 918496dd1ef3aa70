// One page of a subject: its newest runs and events, with a timeline of them.
import { setImmediate as yieldTurn } from "node:timers/promises";
import { z } from "zod";
import type { PageView } from "../contract/page.ts";
import type { EntryView, SubjectView, subjectQuery } from "../contract/subjects.ts";
import { inTimeOrder } from "../contract/timeline.ts";
import type { PlannedRun } from "../core/foresight/plan.ts";
import { isObject, sizeOf } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { credentialsOf } from "../core/masking/run-credentials.ts";
import { Refusal } from "../core/problem.ts";
import { messageName } from "../core/run/rehearse.ts";
import type { Inbox, Run } from "../core/run/run.ts";
import { ACTIVE_STATUSES, dueAtOf, isActive, waitsForChildren } from "../core/run/run.ts";
import type { RunView, StepView } from "../core/run/view.ts";
import { viewRunSummary, viewStep } from "../core/run/view.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import type { Instant } from "../core/time/units.ts";
import { whySkipped } from "../core/topics/skipping.ts";
import type { RunWithHistory } from "../engine/runs/find-run.ts";
import type { ShownSchedule } from "../engine/schedules/schedule-service.ts";
import { topicAddressOf } from "../engine/subjects/addresses.ts";
import { planRequestOf } from "../engine/subjects/standing.ts";
import type { SubjectId } from "../store/erasure.ts";
import type { StoredEvent } from "../store/events.ts";
import type { Page } from "../store/page.ts";
import type { StoredRun } from "../store/runs.ts";
import type { ScheduleId } from "../store/schedules.ts";
import type { Reads } from "../store/store.ts";
import { TooCostly } from "../tasks/thread.ts";
import { pageRequest, pageRequestBy, viewPage } from "./pages.ts";
import { viewSchedule } from "./routes/schedules.ts";
import { trailOf, viewStepPage, viewStoredRun } from "./run-views.ts";
import type { Services } from "./services.ts";
import { entriesOfPlan, entriesOfRun, entriesOfSchedule, entryOfEvent, entryOfNoPlan } from "./subject-entries.ts";
import type { RunTask } from "./tasks.ts";

const DEFAULT_LIMIT = 100;
/** A run can fill a page by itself. */
const RUNS_PER_READ = 5;
const EFFECTS_READ = 50;

/** Where the runs and the events go on. Null for those that have come to their end. */
const cursorShape = z.tuple([z.int().nullable(), z.int().nullable()]);

export async function viewSubject(
  services: Services,
  runTask: RunTask,
  subject: SubjectId,
  { limit = DEFAULT_LIMIT, cursor }: z.output<typeof subjectQuery>,
): Promise<SubjectView> {
  const { read } = services.store;
  const { before } = pageRequestBy(cursorShape, { cursor });
  let [nextRuns, nextEvents]: (number | null | undefined)[] = before ?? [];
  const page = new SubjectPage(services, runTask, subject);
  if (nextEvents !== null) {
    const { items, next } = await read.events.list(subject, { limit, before: nextEvents });
    for (const event of items.toReversed()) await page.addEvent(event);
    nextEvents = next;
  }
  if (before === undefined)
    for (const schedule of await read.erasure.schedulesOf(subject, LIMITS.pageSize)) await page.addSchedule(schedule);
  while (nextRuns !== null && page.runs.length < limit && page.size < LIMITS.pageBytes) {
    const room = Math.min(RUNS_PER_READ, limit - page.runs.length);
    const { items, next }: Page<StoredRun> = await read.runs.list(subject, { limit: room, before: nextRuns });
    for (const { id } of items) await page.addRun(id);
    nextRuns = next;
    await yieldTurn();
  }
  const next = nextRuns === null && nextEvents === null ? null : [nextRuns as number | null, nextEvents];
  return {
    subject: subject.subject,
    // Of the entries of one instant, an event comes before what it caused, and a parent before its child.
    timeline: inTimeOrder([...page.events.values(), ...page.entries.toReversed().flat()]),
    runs: page.runs,
    schedules: page.schedules,
    next_cursor: viewPage({ items: [], next }, String).next_cursor,
  };
}

class SubjectPage {
  readonly events = new Map<string, EntryView>();
  /** By run or schedule. */
  readonly entries: EntryView[][] = [];
  readonly runs: RunView[] = [];
  readonly schedules: SubjectView["schedules"] = [];
  /** Of its runs. */
  size = 0;
  readonly #services: Services;
  readonly #read: Reads;
  readonly #runTask: RunTask;
  readonly #subject: SubjectId;
  /** Runs come newest first, so a child's end is known by its parent's turn. */
  readonly #planned: Run[] = [];
  readonly #seenSchedules = new Set<string>();

  constructor(services: Services, runTask: RunTask, subject: SubjectId) {
    this.#services = services;
    this.#read = services.store.read;
    this.#runTask = runTask;
    this.#subject = subject;
  }

  async addEvent(event: StoredEvent): Promise<void> {
    const { id, type, key, data, acceptedAt } = event;
    const credentials = await trailOf(this.#read).ofEvent(event);
    const masked = { key: credentials.mask(key), data: credentials.mask(data) };
    this.events.set(id, entryOfEvent({ id, type, ...masked, accepted_at: formatInstant(acceptedAt) }));
  }

  async addSchedule(id: ScheduleId): Promise<void> {
    const name = `${id.automationId} ${id.key}`;
    if (this.#seenSchedules.has(name)) return;
    this.#seenSchedules.add(name);
    const stored = await this.#read.schedules.find(id);
    const [automation] = await this.#read.automations.byIds([id.automationId]);
    if (!stored || !automation || automation.state === "deleted") return;
    if (stored.subject !== undefined && stored.subject !== this.#subject.subject) return;
    const [shown] = await this.#services.engine.schedules.show(automation, [stored]);
    const [last] = await this.#read.ticks.latest([id]);
    const view = { automation: automation.name, ...viewSchedule(shown as ShownSchedule, last) };
    this.schedules.push(view);
    this.entries.push(entriesOfSchedule(view));
  }

  async addRun(id: string): Promise<void> {
    const found = await this.#read.runs.findWithHistory(id);
    if (found === undefined) return;
    const { run } = found;
    const view = await viewStoredRun(this.#read, found);
    const steps = view.steps_omitted ? await this.#allSteps(found) : view.steps;
    const entries = [...entriesOfRun(view, steps), ...(isActive(run) ? await this.#planOf(found) : [])];
    this.runs.push(view);
    this.entries.push(entries);
    this.size += sizeOf([view, entries]);
    // With `settings.subject`, neither the events nor the schedule need have the subject themselves.
    if (run.trigger.type === "schedule" && run.key !== null)
      await this.addSchedule({ automationId: run.automationId, key: run.key });
    for (const eventId of eventsTakenBy(view, steps)) {
      const event = this.events.has(eventId) ? undefined : await this.#read.events.find(run.workspaceId, eventId);
      if (event) await this.addEvent(event);
    }
    await this.#addCollected(found);
  }

  async #allSteps(found: RunWithHistory): Promise<StepView[]> {
    const steps: StepView[] = [];
    for (let before: string | null | undefined; before !== null; ) {
      const page: PageView<StepView> = await viewStepPage(this.#read, found, pageRequest({ cursor: before }));
      // What is not sent can be large, and is in no entry.
      steps.push(
        ...page.data.map((step) => (step.type === "wait" || whySkipped(step) ? step : { ...step, output: null })),
      );
      before = page.next_cursor;
    }
    return steps;
  }

  /** A preview does not know who has opted out, and that can send a run another way. So it is told, until no more turn up. */
  async #preview(run: StoredRun, now: Instant): Promise<PlannedRun[]> {
    const { engine, publicUrl } = this.#services;
    await this.#previewChildren(run, now);
    const request = { ...(await planRequestOf(this.#read, run, this.#planned, now)), publicUrl };
    for (const optedOut = new Set<string>(); ; ) {
      const plans = (await this.#runTask("planRun", { ...request, optedOut: [...optedOut] })).parse();
      const known = optedOut.size;
      for (const { history } of plans) {
        for (const record of history) {
          const recipient = topicAddressOf(record);
          if (recipient && (await engine.topics.findOptOut({ workspaceId: run.workspaceId, ...recipient })))
            optedOut.add(messageName(record.input));
        }
      }
      if (optedOut.size === known) return plans;
    }
  }

  /** A parent goes on when its children end, and those may have other subjects. */
  async #previewChildren(parent: StoredRun, now: Instant): Promise<void> {
    if (!waitsForChildren(parent)) return;
    const filter = { workspaceId: parent.workspaceId, parent: parent.id, statuses: ACTIVE_STATUSES };
    for (const child of (await this.#read.runs.list(filter, { limit: LIMITS.itemsPreviewed })).items) {
      if (this.#planned.some(({ id }) => id === child.id)) continue;
      this.#planned.push(((await this.#preview(child, now))[0] as PlannedRun).run);
    }
  }

  /** Those with the run's own key. A run has no ids of what it has collected, but each event says where it went. */
  async #addCollected({ run, history }: RunWithHistory): Promise<void> {
    const { events } = this.#read;
    const { id, workspaceId, key, progress } = run;
    const collections = [...history, progress.step].map((record) => record?.collecting);
    const lastSeq = Math.max(...[...collections, progress.inbox?.collector].map((each) => each?.lastSeq ?? 0));
    if (key === null || lastSeq === 0) return;
    const { after, awaited: types } = progress.inbox as Inbox;
    const [page] = await events.following([{ workspaceId, key, types, after, limit: LIMITS.pageSize }]);
    const found = page?.items.filter(({ seq, id }) => seq <= lastSeq && !this.events.has(id)) ?? [];
    const effects = await events.firstEffects(
      found.map(({ seq }) => seq),
      EFFECTS_READ,
    );
    for (const event of found)
      if (effects.get(event.seq)?.some(({ runId, outcome }) => runId === id && outcome === "collected"))
        await this.addEvent(event);
  }

  async #planOf({ run, history }: RunWithHistory): Promise<EntryView[]> {
    const now = this.#services.clock.now();
    let plans: PlannedRun[];
    try {
      plans = await this.#preview(run, now);
    } catch (error) {
      if (!(error instanceof TooCostly || error instanceof Refusal)) throw error;
      return [entryOfNoPlan(run, formatInstant(Math.max(now, dueAtOf(run) ?? now)), error.message)];
    }
    this.#planned.push((plans[0] as PlannedRun).run);
    // A planned request can hold a token that an earlier step has fetched.
    const credentials = (await trailOf(this.#read).ofRun(run, history)).and(
      plans.map((each) => credentialsOf(each.run, each.history)),
    );
    return plans
      .filter((each) => each.run.subject === run.subject)
      .flatMap((each) => {
        const steps = [...each.history, ...(each.run.progress.step ? [each.run.progress.step] : [])];
        return entriesOfPlan(
          run,
          viewRunSummary(each.run, credentials),
          steps.map((step) => viewStep(step, credentials)),
        );
      });
  }
}

function eventsTakenBy({ trigger, cancelled_by }: RunView, steps: StepView[]): string[] {
  const taken = steps.map(({ type, output }) => type === "wait" && isObject(output) && output.id);
  return [trigger.event_id, ...taken, cancelled_by?.reason === "event" && cancelled_by.id].filter(
    (id) => typeof id === "string",
  );
}
