import { setTimeout as sleep } from "node:timers/promises";
import type { BackfillView } from "../../contract/ticks.ts";
import { backfillInWords, NOTHING_TO_BACKFILL } from "../../contract/words.ts";
import { plural } from "../../core/wording.ts";
import { callServer } from "../call-server.ts";
import { ProgressBar } from "../display/progress-bar.ts";
import { table } from "../display/table.ts";
import { minuteIn, occurrenceIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { print, printJson, report, styled } from "../output.ts";
import type { PageFlags } from "../paging.ts";
import { nextPageHint, PAGE_ORIGINS } from "../paging.ts";
import { zoneOfSchedule } from "../schedule-zone.ts";

const PROGRESS_EVERY_MS = 500;

interface BackfillFlags extends ServerFlags {
  from: string;
  to: string;
  key?: string;
  concurrency?: string;
  dryRun?: boolean;
  force?: boolean;
  wait?: boolean;
}

export async function backfill(name: string, flags: BackfillFlags): Promise<void> {
  const { from, to, key, concurrency, dryRun: dry_run, force } = flags;
  const origins = { from: "--from", to: "--to", key: "--key", concurrency: "--concurrency" };
  const request = { from, to, key, concurrency, dry_run, force };
  const answer = await callServer(flags, (client) => client.startBackfill(name, request), origins);
  if ("occurrences" in answer) {
    if (flags.json) return printJson(answer);
    if (answer.occurrences.length === 0) return print([NOTHING_TO_BACKFILL]);
    const zone = await zoneOfSchedule(await callServer(flags, (client) => client.getAutomation(name)), flags);
    return print([
      ...answer.occurrences.map(({ at }) => occurrenceIn(zone, at)),
      `${plural(answer.occurrences.length, "occurrence")} would get a run. Nothing was started.`,
    ]);
  }
  const last = flags.wait ? await follow(answer, flags) : answer;
  report(flags, last, () =>
    last.status === "running"
      ? [
          `The backfill ${last.id} starts ${plural(last.total, "run")}.`,
          styled("dim", `For its progress: ${invocation()} backfills list ${name}`),
        ]
      : [backfillInWords(last)],
  );
  if (flags.wait && (last.status === "stopped" || last.runs.failed || last.runs.expired)) process.exitCode = 1;
}

async function follow(started: BackfillView, flags: ServerFlags): Promise<BackfillView> {
  const bar = new ProgressBar("runs started", process.stderr);
  let latest = started;
  while (latest.status === "running") {
    await sleep(PROGRESS_EVERY_MS);
    latest = await callServer(flags, (client) => client.getBackfill(started.automation, started.id));
    if (!flags.json) bar.show(latest.started + latest.skipped, latest.total);
  }
  bar.end();
  return latest;
}

export async function listBackfills(name: string, flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listBackfills(name, { limit, cursor }), PAGE_ORIGINS);
  const rows = page.data.map((each) => [
    each.id,
    each.key ?? "",
    minuteIn(null, each.from),
    minuteIn(null, each.to),
    each.status,
    backfillInWords(each),
  ]);
  report(flags, page, () =>
    rows.length === 0
      ? [`${name} has had no backfill.`]
      : [...table(rows, ["id", "key", "from", "to", "status", "progress"]), ...nextPageHint(page)],
  );
}

export async function stopBackfill(name: string, id: string, flags: ServerFlags): Promise<void> {
  const stopped = await callServer(flags, (client) => client.stopBackfill(name, id));
  report(flags, stopped, () => [backfillInWords(stopped)]);
}
