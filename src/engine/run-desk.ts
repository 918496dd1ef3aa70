import type { Json } from "../core/json.ts";
import { Refusal } from "../core/problem.ts";
import { ACTIVE_STATUSES, isActive, type StepRecord } from "../core/run/run.ts";
import type { RunInput } from "../core/run/transition.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { StoredRun } from "../store/runs.ts";
import type { Reads } from "../store/store.ts";
import { digestOf } from "./digest.ts";
import type { Ledger } from "./ledger.ts";
import { liveSchedule } from "./planning.ts";
import { assertPublished, existing } from "./refusals.ts";
import type { RunBatch } from "./run-batch.ts";

export interface StartRequest {
  data?: Json | undefined;
  key?: string | null | undefined;
  scheduledAt?: Instant | undefined;
  idempotencyKey?: string | undefined;
}

export interface RunWithHistory {
  run: StoredRun;
  history: StepRecord[];
}

export type Operation = Extract<RunInput, { type: "cancel" | "wake" | "retry" }>;

export async function findRun({ runs }: Reads, workspaceId: number, id: string): Promise<RunWithHistory> {
  const found = await runs.findWithHistory(id);
  assertOwn(found?.run, workspaceId, id);
  return found as RunWithHistory;
}

/** What callers and operators do to single runs. */
export class RunDesk {
  readonly #ledger: Ledger;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** A repeated idempotency key gives the run that it first started, as that is now. */
  start(workspaceId: number, name: string, request: StartRequest): Promise<RunWithHistory> {
    const { data = {}, key = null, scheduledAt, idempotencyKey } = request;
    const idempotency =
      idempotencyKey === undefined ? null : { key: idempotencyKey, digest: digestOf([data, key, scheduledAt ?? null]) };
    return this.#ledger.change(async (batch) => {
      const automation = existing(await batch.automationNamed(workspaceId, name), name);
      const earlier = idempotency && (await findEarlier(batch, workspaceId, automation.id, idempotency));
      if (earlier) return earlier;
      assertPublished(automation);
      if (automation.state === "paused")
        throw new Refusal("conflict", "paused", `"${name}" is paused. Resume it first.`);
      const trigger = { type: "manual" as const, data, scheduledAt: scheduledAt ?? batch.now };
      const { run, finished } = await batch.start(automation, { key, trigger, idempotency });
      return { run, history: finished };
    });
  }

  operate(workspaceId: number, id: string, operation: Operation): Promise<RunWithHistory> {
    return this.#ledger.change(async (batch) => {
      const run = batch.find(id);
      assertOwn(run, workspaceId, id);
      if (operation.type === "retry") await assertMayRunAgain(batch, run);
      await batch.apply(run, operation);
      return findRun(await batch.saved(), workspaceId, id);
    }, id);
  }
}

function assertOwn(run: StoredRun | undefined, workspaceId: number, id: string): asserts run is StoredRun {
  if (run?.workspaceId === workspaceId) return;
  throw new Refusal(
    "not_found",
    "run_not_found",
    `There is no run ${quote(id)}. Finished runs are removed after the retention period.`,
  );
}

async function findEarlier(
  batch: RunBatch,
  workspaceId: number,
  automationId: number,
  { key, digest }: NonNullable<StoredRun["idempotency"]>,
): Promise<RunWithHistory | undefined> {
  const transaction = await batch.saved();
  const id = await transaction.runs.idByIdempotencyKey(automationId, key);
  if (id === undefined) return undefined;
  const earlier = await findRun(transaction, workspaceId, id);
  if (earlier.run.idempotency?.digest === digest) return earlier;
  const message = `The idempotency key ${quote(key)} started ${id} with other content. Use a new key for a new run.`;
  throw new Refusal("conflict", "idempotency_key_reused", message);
}

async function assertMayRunAgain(batch: RunBatch, run: StoredRun): Promise<void> {
  const { workspaceId, automationId } = run;
  if (isActive(run) || run.status === "succeeded" || run.deadline <= batch.now) return;
  const automation = await batch.automationNamed(workspaceId, run.automation);
  if (automation?.id !== automationId)
    throw new Refusal("conflict", "automation_deleted", "The run's automation has been deleted.");
  if (run.trigger.type !== "schedule" || (await liveSchedule(automation, batch.versions))?.overlap !== "skip") return;
  const { runs } = await batch.saved();
  const [other] = (await runs.list({ workspaceId, automationId, statuses: ACTIVE_STATUSES }, { limit: 1 })).items;
  if (other === undefined) return;
  throw new Refusal(
    "conflict",
    "overlap",
    `The schedule allows no overlap, and ${other.id} is active. Wait for it, or cancel it.`,
  );
}
