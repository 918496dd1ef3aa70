import { isActive, listeningOf, type StepRecord } from "../core/run/run.ts";
import type { Listener } from "../store/listeners.ts";
import type { RunChange, StoredRun } from "../store/runs.ts";
import type { Transaction } from "../store/store.ts";
import { Rollup } from "./rollup.ts";

interface Unsaved extends RunChange {
  /** As it is in the store. */
  stored: StoredRun | undefined;
}

/** Changes of runs, to be written with all that is derived from them. A run that changed twice is written once. */
export class UnsavedRuns {
  readonly #changes = new Map<string, Unsaved>();

  add(before: StoredRun | undefined, run: StoredRun, finished: StepRecord[]): void {
    const earlier = this.#changes.get(run.id);
    const stored = earlier ? earlier.stored : before;
    this.#changes.set(run.id, {
      run,
      stored,
      isNew: stored === undefined,
      finished: earlier ? [...earlier.finished, ...finished] : finished,
    });
  }

  async save({ runs, metrics, listeners, watches }: Transaction): Promise<void> {
    if (this.#changes.size === 0) return;
    const changes = [...this.#changes.values()];
    this.#changes.clear();
    const rollup = new Rollup();
    const successes = new Map<number, number>();
    const [removed, added]: [Listener[], Listener[]] = [[], []];
    for (const { stored, run } of changes) {
      rollup.add(stored, run);
      if (run.status === "succeeded") successes.set(run.automationId, run.finishedAt as number);
      if (run.progress.inbox === undefined) continue;
      const [before, after] = [listenersOf(stored), listenersOf(run)];
      for (const [name, listener] of before) if (!after.has(name)) removed.push(listener);
      for (const [name, listener] of after) if (!before.has(name)) added.push(listener);
    }
    await runs.save(changes);
    await rollup.save(metrics);
    await listeners.change(removed, added);
    await watches.noteSuccesses(successes);
  }
}

function listenersOf(run: StoredRun | undefined): Map<string, Listener> {
  const listeners = new Map<string, Listener>();
  if (run?.progress.inbox === undefined || !isActive(run)) return listeners;
  const { after: afterSeq, cancelOn, awaited } = run.progress.inbox;
  const add = (purpose: Listener["purpose"], types: string[], key: string): void => {
    for (const type of types) {
      listeners.set(`${purpose}\n${type}\n${key}`, {
        workspaceId: run.workspaceId,
        type,
        purpose,
        key,
        afterSeq,
        runId: run.id,
      });
    }
  };
  const listening = listeningOf(run);
  add("keep", awaited, "");
  if (run.key !== null) add("cancel", cancelOn, run.key);
  if (listening) add("wake", listening.types, listening.key);
  return listeners;
}
