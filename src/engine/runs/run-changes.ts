// Writes a batch's changes of runs, with all that is derived from them.
import {
  attemptsMade,
  isActive,
  listeningOf,
  type StepRecord,
  typesHeardThroughout,
  wakeAtOf,
} from "../../core/run/run.ts";
import type { Listener } from "../../store/listeners.ts";
import type { RunChange, StoredRun } from "../../store/runs.ts";
import type { Transaction } from "../../store/store.ts";
import { Rollup } from "./rollup.ts";

/** All that has happened to one run in a batch. It is written once. */
export interface Changed {
  /** As it is in the store. */
  stored: StoredRun | undefined;
  run: StoredRun;
  finished: StepRecord[];
}

export async function writeChanges({ runs, metrics, listeners }: Transaction, changes: Changed[]): Promise<void> {
  const rollup = new Rollup();
  const [removed, added]: [Listener[], Listener[]] = [[], []];
  for (const { stored, run } of changes) {
    rollup.add(stored, run);
    if (run.progress.inbox === undefined) continue;
    const [before, after] = [listenersOf(stored), listenersOf(run)];
    for (const [name, listener] of before) if (!after.has(name)) removed.push(listener);
    for (const [name, listener] of after) if (!before.has(name)) added.push(listener);
  }
  await runs.save(
    changes.map((change) => ({
      run: change.run,
      stored: change.stored,
      kind: kindOf(change),
      finished: change.finished,
    })),
  );
  await listeners.change(removed, added);
  await rollup.save(metrics);
}

export function kindOf({ stored, run }: Changed): RunChange["kind"] {
  if (stored === undefined) return "new";
  if (isActive(run) && !isActive(stored)) return "retried";
  return hasMoved(stored, run) ? "changed" : "unmoved";
}

/** By what an operator sees. A renewed lease, or an event that the run passed over, is no move. */
function hasMoved(before: StoredRun, after: StoredRun): boolean {
  const [one, other] = [before.progress, after.progress];
  return (
    before.status !== after.status ||
    before.finishedAt !== after.finishedAt ||
    one.stepsEntered !== other.stepsEntered ||
    wakeAtOf(before) !== wakeAtOf(after) ||
    (one.step && attemptsMade(one.step)) !== (other.step && attemptsMade(other.step))
  );
}

function listenersOf(run: StoredRun | undefined): Map<string, Listener> {
  const listeners = new Map<string, Listener>();
  if (run?.progress.inbox === undefined || !isActive(run)) return listeners;
  const { workspaceId, automationId, id: runId } = run;
  const { after, keepsAfter = after, awaited } = run.progress.inbox;
  const add = (types: string[], key: string, automationId: number, afterSeq: number): void => {
    for (const type of types)
      listeners.set(`${type}\n${key}`, { workspaceId, type, key, automationId, afterSeq, runId });
  };
  const listening = listeningOf(run);
  add(awaited, "", 0, keepsAfter);
  if (run.key !== null) add(typesHeardThroughout(run), run.key, automationId, after);
  if (listening) add(listening.types, listening.key, automationId, after);
  return listeners;
}
