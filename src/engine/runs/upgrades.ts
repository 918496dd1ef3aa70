// Gives a run's upgrade what it needs from the store, and tries it on many runs for a dry run.

import { LIMITS } from "../../core/limits.ts";
import { Unreadable } from "../../core/problem.ts";
import { conflict } from "../../core/run/operator.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { RunInput } from "../../core/run/transition.ts";
import { transition } from "../../core/run/transition.ts";
import type { BulkJob } from "../../store/bulk-jobs.ts";
import type { Page } from "../../store/page.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { contextFor } from "./move.ts";
import { automationDeleted, refusalCodeOf } from "./refusals.ts";

const RUNS_PER_PAGE = 250;

/** The input that moves a run to the live version, unless it is there already. It may throw `Refusal`. */
export function upgradeOf(batch: Batch, run: StoredRun, expected?: number): RunInput | undefined {
  const { catalog, events, numbering } = batch;
  const version = catalog.ownerOf(run)?.version;
  if (version == null) throw automationDeleted();
  if (expected !== undefined && version !== expected)
    throw conflict("version_changed", `Version ${version} is live, and not ${expected}. The run was left as it is.`);
  if (version === run.version) return undefined;
  catalog.expectVersion(run.automationId, version);
  return {
    type: "upgrade",
    version,
    from: catalog.contextOf(run).automation,
    history: (outputsOf) => historyOf(batch, run.id, outputsOf),
    afterEvent: () => run.trigger.event?.seq ?? (events.firstAcceptedSince(run.acceptedAt) ?? numbering.last() + 1) - 1,
  };
}

/** How many of a job's runs would be refused, by the reason. It locks none of them, and changes nothing. */
export async function tryUpgrades(writer: BatchWriter, reads: Reads, job: BulkJob): Promise<BulkJob["refused"]> {
  const refused: BulkJob["refused"] = {};
  for (let before: number | null = job.before, tried = 0; before !== null && tried < LIMITS.upgradesTried; ) {
    const page: Page<StoredRun> = await reads.runs.list(job.filter, { limit: RUNS_PER_PAGE, before });
    for (let runs = page.items; runs.length > 0; ) {
      const tasks = await writer.change("bulk", (batch) => runs.map((run) => batch.spawn(() => refusalOf(batch, run))));
      for (const { isDone, result } of tasks) if (isDone && result) refused[result] = (refused[result] ?? 0) + 1;
      await writer.waitIfStuck(tasks);
      runs = runs.filter((_, index) => !tasks[index]?.isDone);
    }
    tried += page.items.length;
    before = page.next;
  }
  return refused;
}

function refusalOf(batch: Batch, run: StoredRun): string | undefined {
  try {
    const input = upgradeOf(batch, run);
    if (input) transition(run, input, contextFor(batch, run, input));
    return undefined;
  } catch (error) {
    return error instanceof Unreadable ? "unreadable" : refusalCodeOf(error);
  }
}

function historyOf({ reader, runs }: Batch, runId: string, outputsOf: string[]): StepRecord[] {
  const stored = reader.get(`history ${runId} ${outputsOf}`, async ({ steps }) => {
    const records: StepRecord[] = [];
    // A page at a time, and without what is large and not needed.
    for (let after: number | null = -1; after !== null; ) {
      const page: Page<StepRecord> = await steps.list({ runId, after, before: 2 ** 30 }, LIMITS.pageSize);
      for (const record of page.items)
        records.push({ ...record, input: null, output: outputsOf.includes(record.id) ? record.output : null });
      after = page.next;
    }
    return records;
  });
  return stored.concat(runs.changes.get(runId)?.finished ?? []);
}
