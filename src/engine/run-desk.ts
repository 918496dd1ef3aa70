import type { Json } from "../core/json.ts";
import { Refusal } from "../core/problem.ts";
import { ACTIVE_STATUSES, isActive, type StepRecord } from "../core/run/run.ts";
import type { RunInput } from "../core/run/transition.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { StoredRun } from "../store/runs.ts";
import type { Reads } from "../store/store.ts";
import { admit } from "./admission.ts";
import { digestOf } from "./digest.ts";
import { cancellingEventSince } from "./events/starting.ts";
import type { Ledger } from "./ledger.ts";

import { assertTakesRuns, existingAutomation } from "./refusals.ts";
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

type Idempotency = NonNullable<StoredRun["idempotency"]>;

export type Operation = Extract<RunInput, { type: "cancel" | "wake" | "retry" }>;

export async function findRun({ runs }: Reads, workspaceId: number, id: string): Promise<RunWithHistory> {
  const found = await runs.findWithHistory(id);
  assertOwn(found?.run, workspaceId, id);
  return found as RunWithHistory;
}

/** What callers and operators do to single runs. */
export class RunDesk {
  readonly #ledger: Ledger;
  readonly #reads: Reads;

  constructor(ledger: Ledger, reads: Reads) {
    this.#ledger = ledger;
    this.#reads = reads;
  }

  /** A repeated idempotency key gives the run that it first started, as that is now. */
  async start(workspaceId: number, name: string, request: StartRequest): Promise<RunWithHistory> {
    const { data = {}, key = null, scheduledAt, idempotencyKey } = request;
    const idempotency =
      idempotencyKey === undefined ? null : { key: idempotencyKey, digest: digestOf([data, key, scheduledAt ?? null]) };
    const start = async (batch: RunBatch): Promise<RunWithHistory | string> => {
      const automation = existingAutomation(await batch.automationNamed(workspaceId, name), name);
      const earlierId = idempotency && (await batch.startKeys.runIdsOf(automation)).get(idempotency.key);
      if (earlierId) return earlierId;
      assertTakesRuns(automation);
      const trigger = { type: "manual" as const, data, scheduledAt: scheduledAt ?? batch.now };
      const { started, blocker } = await admit(batch, automation, { key, trigger, idempotency });
      if (blocker) throw overlapWith(blocker);
      if (idempotency) (await batch.startKeys.runIdsOf(automation)).set(idempotency.key, started.run.id);
      return { run: started.run, history: started.finished };
    };
    const startKey = idempotency ? { workspaceId, name, key: idempotency.key } : undefined;
    const outcome = await this.#ledger.serve(start, { startKey });
    if (typeof outcome !== "string") return outcome;
    // Read after the commit, so that the repeats which follow an outage do not hold up every writer.
    return repeatOf(await findRun(this.#reads, workspaceId, outcome), idempotency as Idempotency);
  }

  operate(workspaceId: number, id: string, operation: Operation): Promise<RunWithHistory> {
    return this.#ledger.serve(
      async (batch) => {
        const run = batch.find(id);
        assertOwn(run, workspaceId, id);
        await operateOn(batch, run, operation);
        return findRun(await batch.saved(), workspaceId, id);
      },
      { runId: id },
    );
  }
}

export async function operateOn(batch: RunBatch, run: StoredRun, operation: Operation): Promise<void> {
  if (operation.type === "retry") await assertMayRunAgain(batch, run);
  await batch.apply(run, operation);
}

function assertOwn(run: StoredRun | undefined, workspaceId: number, id: string): asserts run is StoredRun {
  if (run?.workspaceId === workspaceId) return;
  // The web app shows only the end of an id.
  const why = id.startsWith("run_")
    ? "Finished runs are removed after the retention period."
    : 'Give the whole id, which starts with "run_".';
  throw new Refusal("not_found", "run_not_found", `There is no run ${quote(id)}. ${why}`);
}

function repeatOf(earlier: RunWithHistory, { key, digest }: Idempotency): RunWithHistory {
  if (earlier.run.idempotency?.digest === digest) return earlier;
  const message = `The idempotency key ${quote(key)} started ${earlier.run.id} with other content. Use a new key for a new run.`;
  throw new Refusal("conflict", "idempotency_key_reused", message);
}

async function assertMayRunAgain(batch: RunBatch, run: StoredRun): Promise<void> {
  const { workspaceId, automationId } = run;
  if (isActive(run) || run.status === "succeeded" || run.deadline <= batch.now) return;
  const automation = await batch.automation(automationId);
  if (automation.state === "deleted")
    throw new Refusal("conflict", "automation_deleted", "The run's automation has been deleted.");
  const event = await cancellingEventSince(batch, run, await batch.surroundingsOf(run));
  if (event) {
    const message = `The event ${event.id} (${event.type}) has come since the run began, and cancels it. Start a new run.`;
    throw new Refusal("conflict", "cancelled_by_event", message);
  }
  const { trigger, overlap } = await batch.liveVersion(automation);
  const isExclusiveTick = run.trigger.type === "schedule" && trigger.type === "schedule" && trigger.overlap === "skip";
  if (overlap === "allow" && !isExclusiveTick) return;
  const { runs } = await batch.saved();
  // An old run neither replaces a newer one nor finds its old place in the queue again.
  const [other] = isExclusiveTick
    ? (await runs.list({ workspaceId, automationId, statuses: ACTIVE_STATUSES }, { limit: 1 })).items
    : await runs.inLine(automationId, run.key, 1);
  if (other) throw overlapWith(other);
}

function overlapWith({ id }: StoredRun): Refusal {
  return new Refusal(
    "conflict",
    "overlap",
    `The automation allows no overlap, and ${id} is active. Wait for it, or cancel it.`,
  );
}
