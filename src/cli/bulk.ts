// Cancels, retries or wakes every run that a filter matches.
import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { BulkJobView } from "../contract/bulk.ts";
import { BULK_WORDS, type BulkAction, refusalsInWords, runsHandled } from "../contract/words.ts";
import { formatCount } from "../core/limits.ts";
import { plural } from "../core/wording.ts";
import { callServer } from "./call-server.ts";
import { Failure } from "./failure.ts";
import type { ServerFlags } from "./find-server.ts";
import { print, report } from "./output.ts";
import { filterOf, filterOrigins, isFiltered, type RunFilterFlags } from "./run-filter.ts";

const PROGRESS_EVERY_MS = 250;

export interface BulkFlags extends ServerFlags, RunFilterFlags {
  all?: boolean;
  yes?: boolean;
  dryRun?: boolean;
  at?: string;
}

/** Whether one run is meant. Neither an id nor a filter, as from an empty shell variable, must never mean all runs. */
export function isOneRun(id: string | undefined, flags: BulkFlags, command: Command): id is string {
  const isMany = isFiltered(flags) || flags.all === true;
  if ((id === undefined) !== isMany) {
    command.error("error: give either a run's id, or --automation, --status, --key or --all");
  }
  if (id !== undefined && flags.dryRun) command.error("error: --dry-run counts the runs of a filter, and takes no id");
  return !isMany;
}

export async function actInBulk(action: BulkAction, flags: BulkFlags): Promise<void> {
  const { verb, done, noun } = BULK_WORDS[action];
  const request = { action, filter: filterOf(flags), at: flags.at };
  const origins = { ...filterOrigins("filter."), at: "--at" };
  const plan = await callServer(flags, (client) => client.bulk.start({ ...request, dry_run: true }), origins);
  const count = `${plural(plan.total, noun)} ${plan.total === 1 ? "matches" : "match"}.`;
  if (flags.dryRun || plan.total === 0) return report(flags, plan, () => [`${count} Nothing was changed.`]);
  if (!flags.yes) await confirm(count, `${verb} ${plan.total === 1 ? "it" : "them"}?`);
  else if (!flags.json) print([count]);

  const job = await follow(await callServer(flags, (client) => client.bulk.start(request), origins), flags);
  report(flags, job, () => [
    `${flags.at === undefined ? done : "Moved the wake time of"} ${plural(job.done, "run")}.`,
    ...refusalsInWords(job),
    ...(job.status === "stopped" ? ["The job was stopped before its end."] : []),
  ]);
  if (job.status === "stopped") process.exitCode = 1;
}

async function confirm(count: string, question: string): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new Failure("not_confirmed", `${count} Nothing was changed: add --yes to go ahead.`);
  }
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await lines.question(`${count} ${question} [y/N] `).catch(() => "");
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Failure("not_confirmed", "Nothing was changed.");
}

/** Waits for the job's end. Ctrl-C stops the job too, which would otherwise go on in the server. */
async function follow(started: BulkJobView, flags: ServerFlags): Promise<BulkJobView> {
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
      job = await callServer(flags, ({ bulk }) => (isInterrupted ? bulk.stop(id) : bulk.get(id)));
    }
    return job;
  } finally {
    process.off("SIGINT", interrupt);
    show("");
  }
}
