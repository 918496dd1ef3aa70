// Cancels, retries, wakes or upgrades every run that a filter matches.
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { newIdempotencyKey } from "../client/transport.ts";
import type { BulkJobView } from "../contract/bulk.ts";
import { BULK_WORDS, type BulkAction, bulkNoun, refusalsInWords, runsHandled } from "../contract/words.ts";
import { formatCount } from "../core/limits.ts";
import { plural } from "../core/wording.ts";
import { callServer } from "./call-server.ts";
import { confirm } from "./confirm.ts";
import type { ServerFlags } from "./find-server.ts";
import { print, report } from "./output.ts";
import { filterOf, filterOrigins, isFiltered, type RunFilterFlags } from "./run-filter.ts";
import { readHeaderText, readSetting } from "./setting.ts";

const PROGRESS_EVERY_MS = 250;

export interface BulkFlags extends ServerFlags, RunFilterFlags {
  all?: boolean;
  yes?: boolean;
  dryRun?: boolean;
  at?: string;
  idempotencyKey?: string;
}

/** Whether one run is meant. Neither an id nor a filter, as from an empty shell variable, must never mean all runs. */
export function isOneRun(id: string | undefined, flags: BulkFlags, command: Command): id is string {
  const isMany = isFiltered(flags) || flags.all === true;
  if ((id === undefined) !== isMany) {
    command.error("error: give either a run's id, or a filter such as --automation, or --all");
  }
  if (id !== undefined && flags.dryRun) command.error("error: --dry-run counts the runs of a filter, and takes no id");
  if (id !== undefined && flags.idempotencyKey !== undefined) {
    command.error("error: --idempotency-key names a job for the runs of a filter, and takes no id");
  }
  return !isMany;
}

export async function actInBulk(action: BulkAction, flags: BulkFlags): Promise<void> {
  const { verb, done } = BULK_WORDS[action];
  const text = flags.idempotencyKey;
  const idempotencyKey = text === undefined ? text : readSetting({ origin: "--idempotency-key", text }, readHeaderText);
  const request = { action, filter: filterOf(flags), at: flags.at };
  const origins = { ...filterOrigins("filter."), at: "--at", "idempotency-key": "--idempotency-key" };
  const plan = await callServer(flags, (client) => client.startBulkJob({ ...request, dry_run: true }), origins);
  const matches = `${plural(plan.total, bulkNoun(action, flags.status))} ${plan.total === 1 ? "matches" : "match"}.`;
  const count = [matches, ...refusalsInWords(plan)].join(" ");
  if (flags.dryRun || plan.total === 0) return report(flags, plan, () => [`${count} Nothing was changed.`]);
  if (!flags.yes) await confirm(count, `${verb} ${plan.total === 1 ? "it" : "them"}?`);
  else if (!flags.json) print([count]);

  const counted = { ...request, snapshot: plan.snapshot ?? undefined };
  // Always under a key, so that a request which is repeated on its way starts one job.
  const headers = { idempotencyKey: idempotencyKey ?? newIdempotencyKey() };
  const started = await callServer(flags, (client) => client.startBulkJob(counted, headers), origins);
  if (idempotencyKey !== undefined && started.created_at < plan.created_at && !flags.json) {
    print([`This key has started ${started.id} already, so no new job began. That job's result:`]);
  }
  const job = await follow(started, flags);
  report(flags, job, () => [
    `${flags.at === undefined ? done : "Moved the wake time of"} ${plural(job.done, "run")}.`,
    ...refusalsInWords(job),
    ...(job.status === "stopped" ? ["The job was stopped before its end."] : []),
  ]);
  if (job.status === "stopped") process.exitCode = 1;
}

/** Waits for the job's end. Ctrl-C stops the job too, which would otherwise go on in the server. */
export async function follow(started: BulkJobView, flags: ServerFlags): Promise<BulkJobView> {
  const id = started.id as string;
  let isInterrupted = false;
  const interrupt = (): void => {
    isInterrupted = true;
  };
  const show = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
  process.once("SIGINT", interrupt);
  try {
    let job = started;
    while (job.status === "running") {
      show(`${formatCount(runsHandled(job))} of ${formatCount(job.total)}. Ctrl-C stops the job.`);
      await sleep(PROGRESS_EVERY_MS);
      job = await callServer(flags, (client) => (isInterrupted ? client.stopBulkJob(id) : client.getBulkJob(id)));
    }
    return job;
  } finally {
    process.off("SIGINT", interrupt);
    show("");
  }
}
