// An alert quotes a run's error, and is made to be sent to people. So it is stored masked, unlike what a run emits.
import { isObject, type JsonObject, sizeOf } from "../../core/json.ts";
import type { Credentials } from "../../core/masking/credentials.ts";
import { stepsFinished } from "../../core/run/run.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import { CredentialTrail, type TrailReads } from "../runs/credential-trail.ts";
import type { Changed } from "../runs/run-changes.ts";
import type { StepSearch } from "../runs/step-search.ts";
import type { Outgoing } from "./outbox.ts";

/** The speed of a search for credentials. */
const CHARACTERS_PER_MS = 16_000;
/** A longer stored history is searched outside the batch. */
const SEARCHED_IN_BATCH = 256 * 1024;

interface Question {
  id: string;
  /** How much it will search. */
  characters: number;
  fetch(transaction: Transaction): Promise<Credentials>;
}

export function expectToMask(batch: Batch, event: Outgoing): void {
  const question = credentialsBehind(batch, event);
  if (question && !batch.reader.want(question.id, question.fetch))
    batch.chargeRead(question.characters / CHARACTERS_PER_MS);
}

export function withAlertMasked(batch: Batch, event: Outgoing): Outgoing {
  const question = credentialsBehind(batch, event);
  if (question === undefined) return event;
  const data = event.data as JsonObject;
  return { ...event, data: { ...data, error: batch.reader.get(question.id, question.fetch).mask(data.error ?? null) } };
}

function credentialsBehind(batch: Batch, alert: Outgoing): Question | undefined {
  const { source, data, workspaceId } = alert;
  if (source.type !== "belfry" || !isObject(data) || data.error === undefined) return undefined;
  const { run_id: runId, event_id: eventId } = data;
  // The present task is undone before the read, so its change is kept here.
  const own = typeof runId === "string" ? changeOf(batch, runId) : undefined;
  const searched = own?.stored && searchedIfLarge(batch, own.stored);
  const fetch = async (transaction: Transaction): Promise<Credentials> => {
    const reads = withUnwritten(transaction, batch, own);
    const trail = new CredentialTrail(reads);
    if (searched) await trail.add(own.run, own.finished, searched);
    // A condition's error can quote the event that it failed on, which the run has not taken.
    const cause = typeof eventId === "string" && (await reads.events.find(workspaceId, eventId));
    if (cause) return trail.ofEvent(cause, typeof runId === "string" ? [runId] : []);
    return own?.run.error && !searched ? trail.ofSummary(own.run) : trail.ofEvent(alert);
  };
  const { progress, trigger } = own?.run ?? {};
  const characters = sizeOf([trigger, progress?.step]) + (searched ? 0 : (progress?.historySize ?? 0));
  return { id: `credentials ${runId} ${progress?.stepsEntered} ${workspaceId} ${eventId}`, characters, fetch };
}

function changeOf({ runs }: Batch, runId: string): Changed | undefined {
  const run = runs.find(runId);
  return runs.changes.get(runId) ?? (run && { stored: run, run, finished: [] });
}

function searchedIfLarge(batch: Batch, { id, progress }: StoredRun): StepSearch | undefined {
  if ((progress.historySize ?? 0) <= SEARCHED_IN_BATCH) return undefined;
  const count = stepsFinished(progress);
  batch.afterCommit(() => batch.searches.release(id, count));
  return batch.searches.of(id, count);
}

/** The store as it will be after the commit. */
function withUnwritten({ runs, steps, events }: Transaction, batch: Batch, own: Changed | undefined): TrailReads {
  return {
    steps,
    events: {
      find: async (workspaceId, id) => batch.events.findAccepted({ workspaceId, id }) ?? events.find(workspaceId, id),
    },
    runs: {
      findWithHistory: async (id) => {
        const change = own?.run.id === id ? own : batch.runs.changes.get(id);
        const stored = change && !change.stored ? undefined : await runs.findWithHistory(id);
        return change ? { run: change.run, history: [...(stored?.history ?? []), ...change.finished] } : stored;
      },
    },
  };
}
