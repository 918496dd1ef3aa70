import { Refusal, Unreadable } from "../../core/problem.ts";
import { isActive } from "../../core/run/run.ts";
import type { RunInput } from "../../core/run/transition.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { cancellingEventSince } from "../events/outdating.ts";
import { applyInput, assertMayMove, expectToMove } from "./move.ts";
import { rivalOfRetry } from "./overlap.ts";
import { automationDeleted } from "./refusals.ts";
import { upgradeOf } from "./upgrades.ts";

export type Operation =
  | Extract<RunInput, { type: "cancel" | "wake" | "retry" }>
  /** With `version`, it is refused if another is live. */
  | { type: "upgrade"; version?: number | undefined };

/** Carries out an operator's order, or throws `Refusal`. */
export function operateOn(batch: Batch, run: StoredRun, operation: Operation): void {
  expectToMove(batch, run);
  const version = batch.catalog.versionOrFault(run.automationId, run.version);
  if (version instanceof Unreadable && operation.type !== "cancel") throw version;
  if (operation.type === "upgrade") {
    assertMayMove(batch, run);
    const input = upgradeOf(batch, run, operation.version);
    if (input) applyInput(batch, run, input);
    return;
  }
  assertMayMove(batch, run, operation);
  if (operation.type === "retry") assertMayRunAgain(batch, run);
  applyInput(batch, run, operation);
}

export function overlapWith(runId: string): Refusal {
  const message = `The automation allows no overlap, and ${runId} is active. Wait for it, or cancel it.`;
  return new Refusal("conflict", "overlap", message);
}

function assertMayRunAgain(batch: Batch, run: StoredRun): void {
  if (isActive(run) || run.status === "succeeded" || run.deadline <= batch.now) return;
  const automation = batch.catalog.ownerOf(run);
  if (automation === undefined) throw automationDeleted();
  const event = cancellingEventSince(batch, run, batch.catalog.contextOf(run));
  if (event) {
    const message = `The event ${event.id} (${event.type}) has come since the run began, and cancels it. Start a new run.`;
    throw new Refusal("conflict", "cancelled_by_event", message);
  }
  const rival = rivalOfRetry(batch, automation, run);
  if (rival) throw overlapWith(rival);
}
