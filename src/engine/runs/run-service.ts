import type { Json } from "../../core/json.ts";
import { Refusal } from "../../core/problem.ts";
import { assertRepeatable } from "../../core/run/operator.ts";
import type { RunTrigger } from "../../core/run/run.ts";
import { wakeWarnings } from "../../core/run/wake-warnings.ts";
import type { Instant } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import { ERASED_RUN } from "../../store/erasure.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Audit, Reads } from "../../store/store.ts";
import { assertTakesRuns, existingAutomation } from "../automations/refusals.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { digestOf, formerDigestOf } from "../digest.ts";
import { assertOwn, findRun, type RunWithHistory } from "./find-run.ts";
import { type Operation, operateOn, overlapWith } from "./operations.ts";
import { admit, expectToAdmit } from "./overlap.ts";

export interface StartRequest {
  data?: Json | undefined;
  key?: string | null | undefined;
  subject?: string | undefined;
  scheduledAt?: Instant | undefined;
  idempotencyKey?: string | undefined;
}

interface Start {
  workspaceId: number;
  name: string;
  key: string | null;
  subject: string | undefined;
  triggerAt: (now: Instant) => RunTrigger;
  idempotencyKey: string | undefined;
  /** What a request with the same idempotency key must have too. */
  content: Json;
}

type Idempotency = NonNullable<StoredRun["idempotency"]>;

/** What callers and operators do to single runs. */
export class RunService {
  readonly #writer: BatchWriter;
  readonly #reads: Reads;

  constructor(writer: BatchWriter, reads: Reads) {
    this.#writer = writer;
    this.#reads = reads;
  }

  /** A repeated idempotency key gives the run that it first started, as that is now. */
  start(workspaceId: number, name: string, request: StartRequest, audit?: Audit<StoredRun>): Promise<RunWithHistory> {
    const { data = {}, key = null, subject, scheduledAt, idempotencyKey } = request;
    const triggerAt = (now: Instant): RunTrigger => ({ type: "manual", data, scheduledAt: scheduledAt ?? now });
    const content = [data, key, scheduledAt ?? null, ...(subject === undefined ? [] : [subject])];
    return this.#start({ workspaceId, name, key, subject, triggerAt, content, idempotencyKey }, audit);
  }

  /** Starts the live version with a finished run's key and trigger as they are stored, which no view shows unmasked. */
  async startAgain(
    workspaceId: number,
    id: string,
    idempotencyKey: string | undefined,
    audit?: Audit<StoredRun>,
  ): Promise<RunWithHistory> {
    const [run] = await this.#reads.runs.findMany([id]);
    assertOwn(run, workspaceId, id);
    assertRepeatable(run);
    const { automation: name, key, subject } = run;
    const { backfill: _backfill, parent: _parent, ...trigger } = run.trigger;
    const triggerAt = (): RunTrigger => ({ ...trigger, type: "manual", repeatOf: id });
    return this.#start({ workspaceId, name, key, subject, triggerAt, content: [id], idempotencyKey }, audit);
  }

  /** Changes nothing. Without `at`, they are for a wake now. */
  wakeWarnings(workspaceId: number, id: string, at: Instant | undefined): Promise<string[]> {
    return this.#writer.serve((batch) => {
      const run = batch.runs.find(id);
      assertOwn(run, workspaceId, id);
      return wakeWarnings(run, at, batch.catalog.contextOf(run));
    });
  }

  async operate(
    workspaceId: number,
    id: string,
    operation: Operation,
    audit?: Audit<StoredRun>,
  ): Promise<RunWithHistory> {
    await this.#writer.serve((batch) => {
      const run = batch.runs.find(id);
      assertOwn(run, workspaceId, id);
      operateOn(batch, run, operation);
      if (audit) batch.audit((transaction) => audit(transaction, run));
    });
    return findRun(this.#reads, workspaceId, id);
  }

  async #start(start: Start, audit?: Audit<StoredRun>): Promise<RunWithHistory> {
    const { workspaceId, idempotencyKey, content } = start;
    const idempotency = idempotencyKey === undefined ? null : { key: idempotencyKey, digest: digestOf(content) };
    const { id, batch } = await this.#writer.serve((batch) => startOnce(batch, start, idempotency, audit));
    const started = batch?.runs.changes.get(id);
    if (started) return { run: started.run, history: started.finished };
    // Read after the commit, so that the repeats which follow an outage do not hold up every writer.
    return repeatOf(await findRun(this.#reads, workspaceId, id), idempotency as Idempotency, content);
  }
}

/** Gives the batch only if it has started the run. Later tasks of the batch may move that further. */
function startOnce(
  batch: Batch,
  start: Start,
  idempotency: Idempotency | null,
  audit?: Audit<StoredRun>,
): { id: string; batch?: Batch } {
  const { catalog, runs } = batch;
  const { name, key, subject } = start;
  const likely = catalog.expectNamed(start);
  if (likely?.version) {
    expectToAdmit(batch, likely, key);
    if (idempotency) runs.expectStartedBy({ automationId: likely.id, key: idempotency.key });
    if (catalog.expectVersion(likely.id, likely.version)?.listensTo) batch.numbering.expect(0);
  }
  const automation = existingAutomation(catalog.named(start), name);
  const earlierId = idempotency && runs.startedBy({ automationId: automation.id, key: idempotency.key });
  if (earlierId === ERASED_RUN)
    throw new Refusal("conflict", "run_erased", "This idempotency key has started a run, which was erased since.");
  if (earlierId) return { id: earlierId };
  assertTakesRuns(automation);
  const { run, blocker } = admit(batch, automation, { key, subject, trigger: start.triggerAt(batch.now), idempotency });
  if (blocker) throw overlapWith(blocker.id);
  if (audit) batch.audit((transaction) => audit(transaction, run));
  return { id: run.id, batch };
}

function repeatOf(earlier: RunWithHistory, { key, digest }: Idempotency, content: Json): RunWithHistory {
  const stored = earlier.run.idempotency?.digest;
  if (stored === digest || stored === formerDigestOf(content)) return earlier;
  const message = `The idempotency key ${quote(key)} started ${earlier.run.id} with other content. Use a new key for a new run.`;
  throw new Refusal("conflict", "idempotency_key_reused", message);
}
