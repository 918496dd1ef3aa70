import type { Step } from "../../core/automation/automation.ts";
import { senderOf } from "../../core/resources/connection.ts";
import { type AttemptRef, attemptInFlight, idempotencyKeyOf, type StepRecord } from "../../core/run/run.ts";
import type { ActionSettings } from "../../core/steps/action.ts";
import { queueOf } from "../../store/queues.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { advance, expectToMove } from "../runs/move.ts";
import { topicMessageOf } from "../topics/recipient-set.ts";
import { limitsOf } from "./queue-turns.ts";

/** An attempt that holds a slot, to be performed once its lease is stored. */
export interface Claim {
  runId: string;
  automationId: number;
  ref: AttemptRef;
  run: StoredRun;
  step: Step;
}

/** Claiming in the batch that makes a run ready saves a commit. It must take no other run's turn. */
export function claimIfFirst(batch: Batch, runId: string): void {
  const run = batch.runs.find(runId) as StoredRun;
  if (run.status !== "queued" || run.progress.step === null) return;
  const { turns } = batch.limits.slots;
  const queue = queueOf(run);
  if (limitsOf(queue).some((limit) => turns.has(limit)) || !claim(batch, run)) turns.add(queue);
}

/** Starts the next attempt of a queued run. Tells whether the limits left room for it. */
export function claim(batch: Batch, queued: StoredRun): boolean {
  const { limits } = batch;
  const queue = queueOf(queued);
  expectToMove(batch, queued);
  if (limits.allowance(queue).count === 0) return false;
  const message = topicMessageOf(batch, queued);
  const skipped = message && batch.recipients.whySkipped(message);
  if (message && skipped) batch.recipients.noteSkipped(message);
  // It can find the action skipped, too late or outside a window, and take the run elsewhere.
  const run = advance(batch, queued, { type: "claim", skipped });
  if (run.status !== "running") return true;
  const record = run.progress.step as StepRecord;
  const step = batch.catalog.contextOf(run).automation.steps.get(record.id) as Step;
  const { withSender } = step.action as ActionSettings;
  if (withSender && record.attempts.length === 1)
    record.input = withSender(record.input, idempotencyKeyOf(run, step.id), senderOf(limits.settingsOf(queue)));
  if (message) batch.recipients.count(message);
  if (record.addresses) batch.links.add(run, record);
  const ref = attemptInFlight(run) as AttemptRef;
  limits.take({ runId: run.id, automationId: run.automationId, ref, run, step });
  return true;
}
