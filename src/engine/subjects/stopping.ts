// Brings to an end what is still going on, so that it can be removed.

import type { Cancellation } from "../../core/run/run.ts";
import { ACTIVE_STATUSES, isActive } from "../../core/run/run.ts";
import type { SubjectId } from "../../store/erasure.ts";
import type { Page } from "../../store/page.ts";
import type { RunFilter, StoredRun } from "../../store/runs.ts";
import type { Reads } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { allSettled } from "../commit/reader.ts";
import { cancelOrExpire } from "../runs/move.ts";

const CANCELS_PER_COMMIT = 250;
const SOURCE = "erasure";

export class Stopper {
  readonly #read: Reads;
  readonly #writer: BatchWriter;

  constructor(read: Reads, writer: BatchWriter) {
    this.#read = read;
    this.#writer = writer;
  }

  /** Goes once through the active runs, the newest first, so that no held run is let go. Gives how many it has ended. */
  async cancel(
    filter: RunFilter,
    by: Cancellation,
    isMeant: (run: StoredRun) => boolean = () => true,
  ): Promise<number> {
    const active = { ...filter, statuses: ACTIVE_STATUSES };
    let count = 0;
    for (let before: number | null | undefined; before !== null; ) {
      const page: Page<StoredRun> = await this.#read.runs.list(active, { limit: CANCELS_PER_COMMIT, before });
      for (let rest = page.items.filter(isMeant); rest.length > 0; ) {
        const tasks = await this.#writer.change(SOURCE, (batch) =>
          rest.map((run) => batch.spawn(() => cancelIfActive(batch, run, by))),
        );
        count += tasks.filter(({ isDone, result }) => isDone && result).length;
        rest = rest.filter((_run, index) => tasks[index]?.isOpen);
        await this.#writer.waitIfStuck(tasks);
      }
      before = page.next;
    }
    return count;
  }

  /**
   * A call goes with its run. One that does not wait starts no more children, and the children that a cancelled
   * run was waiting for are cancelled now, whatever their subjects.
   */
  async endCalls({ workspaceId, subject }: SubjectId, runIds: string[]): Promise<void> {
    for (const ref of await this.#read.erasure.openCalls(runIds)) {
      const isStopping = await this.#writer.change(SOURCE, ({ calls }) => {
        const call = calls.take(ref);
        if (call?.subject !== subject) return false;
        if (!call.waits && !call.isStopping) calls.update(ref, { cursor: call.tally.count });
        return call.isStopping;
      });
      const isChild = ({ trigger }: StoredRun): boolean => trigger.parent?.position === ref.position;
      if (isStopping)
        await this.cancel({ workspaceId, parent: ref.runId }, { reason: "parent", id: ref.runId }, isChild);
    }
  }

  /** An event was accepted, and so does its work before it goes: it may cancel another's run. Tells whether any had to. */
  async deliver(seqs: number[]): Promise<boolean> {
    for (let hasDelivered = false; ; hasDelivered = true) {
      const lanes = await this.#read.erasure.lanesOf(seqs);
      if (lanes.length === 0) return hasDelivered;
      await allSettled(lanes.map((lane) => this.#writer.deliver(lane)));
    }
  }
}

function cancelIfActive(batch: Batch, listed: StoredRun, by: Cancellation): boolean {
  const run = batch.runs.find(listed.id, listed);
  if (run === undefined || !isActive(run)) return false;
  cancelOrExpire(batch, run, by);
  return true;
}
