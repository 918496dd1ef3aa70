// Removes rows in steps, each a short transaction of its own.

import { ERASED_OUTCOME, kindOfOutcome, outcomeOf } from "../../core/run/children.ts";
import type { Instant } from "../../core/time/units.ts";
import type { ItemOutcome } from "../../store/calls.ts";
import type { EffectTrace, EventTrace, RunTrace, ScheduleTrace, SubjectId } from "../../store/erasure.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { ScheduleId } from "../../store/schedules.ts";
import type { Store, Transaction } from "../../store/store.ts";
import { callLock } from "../commit/locks.ts";
import type { Environment } from "../environment.ts";
import { chunksOf } from "./finding.ts";
import { ERASED_TEXT, pagesOf } from "./mentions.ts";

const ROWS_PER_STEP = 100;
const TICKS_PER_STEP = 1000;
const POSTS_PER_STEP = 4;

/** Removes those that have ended and that no batch holds. With a subject, it notes who else may have its data. */
export async function removeFinished(
  transaction: Transaction,
  runs: StoredRun[],
  now: Instant,
  subject?: SubjectId,
): Promise<number> {
  const { erasure, calls, locks } = transaction;
  const taken = new Set(await erasure.takeFinished(runs.map(({ id }) => id)));
  // The call worker would write the call again. Only an open one has work for it.
  const calling = (await erasure.openCalls([...taken])).map(({ runId }) => runId);
  const held = await locks.tryToTake({ awaited: [], keys: calling.map(callLock), automations: [] });
  for (const [index, id] of calling.entries()) if (!held.keys[index]) taken.delete(id);
  const removed = runs.filter(({ id }) => taken.has(id));
  if (removed.length === 0) return 0;
  if (subject) {
    await erasure.noteParents(
      subject,
      removed.flatMap(({ trigger }) => trigger.parent?.runId ?? []),
    );
    await erasure.noteReached(subject, [], [...taken]);
    await calls.save({ calls: [], outcomes: [], notices: removed.flatMap(noticeOfErasure), counted: [] });
  }
  await erasure.removeRuns(removed, now);
  return removed.length;
}

/** A retry of its parent would otherwise start a child that had failed anew. */
function noticeOfErasure(run: StoredRun): ItemOutcome[] {
  const { parent } = run.trigger;
  const wouldBeRetried = ["failed", "stopped"].includes(kindOfOutcome(outcomeOf(run)));
  return parent && wouldBeRetried ? [{ ...parent, childId: run.id, outcome: ERASED_OUTCOME }] : [];
}

/** Gives how many it has removed. */
export async function removeRunsOf(
  { store, clock }: Environment,
  subject: SubjectId,
  traces: RunTrace[],
): Promise<number> {
  const idsOf = (hasParts: boolean): string[] =>
    traces.filter((each) => each.hasParts === hasParts).map(({ id }) => id);
  let count = 0;
  for (let ids of [...chunksOf(idsOf(false), ROWS_PER_STEP), ...chunksOf(idsOf(true), 1)]) {
    while (ids.length > 0) {
      // Where runs are large, only the first few are read.
      const found = await store.read.runs.findEach(ids);
      const runs = found.filter((run) => run !== undefined);
      count += await store.write((transaction) => removeFinished(transaction, runs, clock.now(), subject));
      ids = ids.slice(found.length);
    }
  }
  return count;
}

/** Gives how many it has removed. */
export async function removeEventsOf(
  { store, clock }: Environment,
  subject: SubjectId,
  events: EventTrace[],
): Promise<number> {
  let count = 0;
  for (const some of chunksOf(events, ROWS_PER_STEP)) {
    const seqs = some.map(({ seq }) => seq);
    count += await store.write(async ({ erasure }) => {
      await erasure.noteParents(
        subject,
        some.flatMap(({ source }) => (source.type === "run" && source.name) || []),
      );
      await erasure.noteReached(subject, seqs, []);
      return erasure.removeEvents(subject.workspaceId, seqs, clock.now());
    });
  }
  return count;
}

/**
 * With its ticks and its backfills. It goes last, so that a crash leaves it to be found again. One without `subject`
 * has been deleted already. Tells whether it was there.
 */
export async function removeSchedule(store: Store, schedule: ScheduleId | ScheduleTrace): Promise<boolean> {
  const removeTicks = ({ erasure }: Transaction): Promise<number> => erasure.removeTicks(schedule, TICKS_PER_STEP);
  for await (const backfills of pagesOf((page) => store.read.backfills.list(schedule.automationId, page)))
    for (const { id, key } of backfills)
      if (key === schedule.key) await store.write(({ erasure }) => erasure.removeBackfill(id));
  await inSteps(store, TICKS_PER_STEP, removeTicks);
  if (!("subject" in schedule)) return false;
  return store.write(async (transaction) => {
    const isRemoved = await transaction.erasure.removeSchedule(schedule);
    await removeTicks(transaction);
    return isRemoved;
  });
}

/** Those with one of the subjects, or with none. */
export function removePosts(store: Store, workspaceId: number, subjects: string[]): Promise<number> {
  return inSteps(store, POSTS_PER_STEP, ({ erasure }) => erasure.removePosts(workspaceId, subjects, POSTS_PER_STEP));
}

/** An effect's detail can quote the values of its run. */
export async function removeDetails(store: Store, effects: EffectTrace[]): Promise<void> {
  const ids = effects.filter(({ hasDetail }) => hasDetail).map(({ id }) => id);
  for (const some of chunksOf(ids, ROWS_PER_STEP))
    await store.write(({ erasure }) => erasure.replaceDetails(some, ERASED_TEXT));
}

export async function removeAnswers(store: Store, workspaceId: number): Promise<void> {
  await inSteps(store, ROWS_PER_STEP, ({ erasure }) => erasure.forgetAnswers(workspaceId, ROWS_PER_STEP));
}

/** Repeats a step until it finds fewer rows than it has room for, and gives their sum. */
async function inSteps(
  store: Store,
  room: number,
  step: (transaction: Transaction) => Promise<number>,
): Promise<number> {
  for (let sum = 0; ; ) {
    const count = await store.write(step);
    sum += count;
    if (count < room) return sum;
  }
}
