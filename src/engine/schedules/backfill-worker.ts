import type { Json } from "../../core/json.ts";
import { Unreadable } from "../../core/problem.ts";
import { ACTIVE_STATUSES } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import { SECOND } from "../../core/time/units.ts";
import type { Backfill } from "../../store/backfills.ts";
import type { Reads } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { NOT_READ } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { LOCKED_RETRY_MS } from "../postponements.ts";
import { admit } from "../runs/overlap.ts";
import { logEntry } from "./tick-log.ts";

const BACKFILLS_PER_PASS = 16;

/** Starts the next runs of each backfill as its earlier ones end. */
export class BackfillWorker implements LoopTask {
  readonly name = "backfill worker";
  /** A node is woken for a backfill that it begins, and for a run that it ends. This is for when that node has died. */
  readonly longestSleepMs = 5 * SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  /** By backfill: the pass in which it last had its turn. A batch may have time for only its first. */
  #turns = new Map<string, number>();
  #passes = 0;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const running = await store.read.backfills.running();
    const turns = new Map(running.map(({ id }) => [id, this.#turns.get(id) ?? 0]));
    const tasks: Task<boolean>[] = [];
    this.#turns = turns;
    this.#passes++;
    for (let start = 0; start < running.length; start += BACKFILLS_PER_PASS) {
      const ids = running.slice(start, start + BACKFILLS_PER_PASS).map(({ id }) => id);
      const some = await this.#writer.change("backfills", (batch) =>
        batch.reader
          .get("backfills", ({ backfills }) => backfills.takeEach(ids))
          .toSorted((one, other) => (turns.get(one.id) as number) - (turns.get(other.id) as number))
          .map((each) => ({ id: each.id, task: batch.spawn(() => goOn(batch, each)) })),
      );
      for (const { id, task } of some) {
        tasks.push(task);
        if (task.error !== NOT_READ) turns.set(id, this.#passes);
      }
    }
    if (tasks.some(({ result }) => result)) return clock.now();
    // One that this node cannot read is left to another, so there is no hurry to look at it again.
    const isHeldUp = tasks.some(({ isOpen, error }) => isOpen && !(error instanceof Unreadable));
    if (isHeldUp || tasks.length < running.length) return clock.now() + LOCKED_RETRY_MS;
    return running.length > 0 ? clock.now() + SECOND : null;
  }
}

/** Its runs and its progress are one commit, so no occurrence gets two. Tells whether it got any further. */
function goOn(batch: Batch, backfill: Backfill): boolean {
  const { reader, catalog, now } = batch;
  const { id, key, concurrency } = backfill;
  const save = (changed: Partial<Backfill>, doneUpTo: Instant): true => {
    batch.onWrite(({ backfills }) => backfills.save({ ...backfill, ...changed }, doneUpTo));
    return true;
  };
  catalog.expect({ workspaceId: backfill.workspaceId, name: backfill.automation });
  const { active, remaining, covered, data, subject } = reader.get(`backfill ${id}`, (reads) =>
    standingOf(reads, backfill),
  );
  const automation = catalog.ownerOf(backfill);
  if (remaining.length === 0) return active === 0 && save({ status: "finished", finishedAt: now }, backfill.to);
  if (automation === undefined || automation.state === "retired" || data === undefined)
    return save({ status: "stopped", finishedAt: now }, backfill.to);
  const turn = automation.state === "active" ? remaining.slice(0, Math.max(0, concurrency - active)) : [];
  if (turn.length === 0) return false;
  const open = turn.filter((at) => !covered.includes(at));
  for (const at of open) {
    const trigger = { type: "schedule" as const, data, scheduledAt: at, backfill: id };
    const { run } = admit(batch, automation, { key, subject, trigger, idempotency: null });
    batch.schedules.log(automation, [
      logEntry({ key, at, outcome: "backfilled", runId: run?.id ?? null, decidedAt: now }),
    ]);
  }
  return save(
    { started: backfill.started + open.length, skipped: backfill.skipped + turn.length - open.length },
    turn.at(-1) as Instant,
  );
}

interface Standing {
  active: number;
  remaining: Instant[];
  covered: Instant[];
  /** Undefined if the key's schedule has been deleted. */
  data: Json | undefined;
  subject: string | undefined;
}

async function standingOf({ runs, backfills, ticks, schedules }: Reads, backfill: Backfill): Promise<Standing> {
  const { id, automationId, key, concurrency } = backfill;
  const counts = await runs.countByStatus(id, ACTIVE_STATUSES);
  const remaining = await backfills.remaining(id, concurrency);
  const [first = 0, last = 0] = [remaining[0], remaining.at(-1)];
  const own = key === null ? undefined : await schedules.find({ automationId, key });
  return {
    active: Object.values(counts).reduce((sum, count) => sum + count, 0),
    remaining,
    covered: await ticks.covered(backfill, first, last + 1),
    data: key === null ? {} : own?.data,
    subject: own?.subject,
  };
}
