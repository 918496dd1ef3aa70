import { emptyTally, kindOfOutcome } from "../../core/run/children.ts";
import type { CallRef } from "../../core/run/run.ts";
import type { CallItem } from "../../core/steps/call.ts";
import type { Instant } from "../../core/time/units.ts";
import { SECOND } from "../../core/time/units.ts";
import type { Call, Notice } from "../../store/calls.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { NOT_READ } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { LOCKED_RETRY_MS } from "../postponements.ts";
import { advance } from "../runs/move.ts";
import { expectToStartChildren, retryChild, startChild, stopChild } from "./children.ts";
import { isToReport, roomOf } from "./standing.ts";

const CALLS_PER_PASS = 64;
const ITEMS_PER_PASS = 64;
/** More than are started, so that counting keeps up. */
const NOTICES_PER_PASS = 4 * ITEMS_PER_PASS;

type Work = () => void;

/** Counts what children tell, starts the next ones, and tells each parent how its call has ended. */
export class CallWorker implements LoopTask {
  readonly name = "call worker";
  /** A node is woken by its own commits. This is for when another has died. */
  readonly longestSleepMs = 2 * SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  #after = "";
  /** Some call of the present round has been passed over. */
  #isBehind = false;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const isWhole = this.#after === "";
    if (isWhole) this.#isBehind = false;
    const refs = await store.read.calls.withWork(this.#after, CALLS_PER_PASS);
    this.#after = refs.length < CALLS_PER_PASS ? "" : (refs.at(-1) as CallRef).runId;
    const share = 1 / refs.length;
    const spawn = (batch: Batch): Task<Task[]>[] => refs.map((ref) => batch.spawn(() => serve(batch, ref, share)));
    const heads = refs.length === 0 ? [] : await this.#writer.change("calls", spawn);
    this.#isBehind ||= heads.some(({ isDone, result }) => !isDone || result?.some((task) => !task.isDone));
    if (this.#after !== "") return clock.now();
    return this.#isBehind || !isWhole ? clock.now() + LOCKED_RETRY_MS : null;
  }
}

function serve(batch: Batch, ref: CallRef, share: number): Task[] {
  const { calls } = batch;
  const { notices, hasMore } = calls.takeNotices(ref, Math.ceil(NOTICES_PER_PASS * share));
  if (calls.take(ref)?.isClosed !== false) return [];
  for (const notice of notices) countNotice(batch, notice);
  const call = calls.take(ref) as Call;
  // A sweep goes by the stored counts, which do not show these notices yet.
  if (hasMore || (notices.length > 0 && call.sweepFrom !== null)) return [];
  const most = Math.min(Math.ceil(ITEMS_PER_PASS * share), roomOf(call));
  const works = most === 0 ? [] : call.sweepFrom === null ? nextItems(batch, call, most) : sweep(batch, call, most);
  return spawnInOrder(batch, [...works, () => report(batch, ref)]);
}

function countNotice({ calls }: Batch, notice: Notice): void {
  if (notice.childId !== notice.counted?.childId) return;
  calls.count(notice, notice.counted);
  calls.update(notice, { isBlocked: false });
  // It has crossed with a stop or a retry, which has to come back for it.
  const { isStopping, isReported, sweepFrom } = calls.take(notice) as Call;
  if (!isReported && kindOfOutcome(notice.outcome) === (isStopping ? "active" : "stopped"))
    calls.update(notice, { sweepFrom: Math.min(sweepFrom ?? notice.index, notice.index) });
}

/** Each item's child and the cursor are one commit, so no item gets two. */
function nextItems(batch: Batch, call: Call, most: number): Work[] {
  const { runId, position, cursor, tally } = call;
  if (cursor === tally.count) return [];
  expectToStartChildren(batch, call, []);
  const part = batch.calls.partWith({ runId, position, index: cursor });
  const items = part.items.slice(cursor - part.from, cursor - part.from + most) as CallItem[];
  expectToStartChildren(batch, call, items);
  return items.map((item, offset) => () => {
    if (!isStillAt(batch, call, null)) return;
    startChild(batch, { runId, position, index: cursor + offset }, item, undefined);
    batch.calls.update(call, { cursor: cursor + offset + 1 });
  });
}

function sweep(batch: Batch, call: Call, most: number): Work[] {
  const { calls, reader, runs } = batch;
  const { runId, position, isStopping } = call;
  const from = { runId, position, index: call.sweepFrom as number };
  const found = reader.get(`sweep ${runId} ${position} ${from.index} ${isStopping} ${most}`, (reads) =>
    reads.calls.counted(from, isStopping ? ["active"] : ["failed", "stopped"], most),
  );
  const [first] = found;
  if (first === undefined) return [() => isStillAt(batch, call, from.index) && calls.update(call, { sweepFrom: null })];
  const part = isStopping ? undefined : calls.partWith({ ...from, index: first.index });
  const turn = part ? found.filter(({ index }) => index < part.from + part.items.length) : found;
  for (const { childId } of turn) if (childId !== null) runs.expect(childId);
  return turn.map((counted, place) => () => {
    const ahead = turn[place - 1];
    if (!isStillAt(batch, call, ahead ? ahead.index + 1 : from.index)) return;
    const ref = { runId, position, index: counted.index };
    if (part) retryChild(batch, ref, part.items[ref.index - part.from] as CallItem, counted);
    else stopChild(batch, ref, counted);
    if (!calls.take(call)?.isBlocked) calls.update(call, { sweepFrom: ref.index + 1 });
  });
}

/** The parent may end or be retried in this same batch, between the planning of some work and its turn. */
function isStillAt({ calls }: Batch, planned: Call, sweepFrom: number | null): boolean {
  const call = calls.take(planned) as Call;
  return call.isStopping === planned.isStopping && call.sweepFrom === sweepFrom;
}

function report(batch: Batch, ref: CallRef): void {
  const { calls, runs } = batch;
  const call = calls.take(ref) as Call;
  if (!isToReport(call)) return;
  const { position, size, only, waits, hasBegun, isStopping } = call;
  // A parent that does not wait hears only whether the children could start.
  const tally = !waits && hasBegun && !isStopping ? emptyTally(call.tally.count) : call.tally;
  calls.update(ref, { isReported: true, isStopping: false });
  const parent = runs.find(ref.runId);
  const moved = parent && advance(batch, parent, { type: "children", report: { position, tally, size, only } });
  if (waits && moved?.progress.step?.position !== position) calls.update(ref, { isClosed: true });
}

/** None is done before those ahead of it. It is tried all the same, so that all ask for their reads in one round. */
function spawnInOrder(batch: Batch, works: Work[]): Task[] {
  const tasks: Task[] = [];
  for (const work of works) {
    const ahead = tasks.at(-1);
    tasks.push(
      batch.spawn(() => {
        if (ahead === undefined || ahead.isDone || ahead.error === NOT_READ) work();
        if (ahead && !ahead.isDone) throw ahead.error;
      }),
    );
  }
  return tasks;
}
