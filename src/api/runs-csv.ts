import { setImmediate as yieldTurn } from "node:timers/promises";
import { stringifyJson } from "../core/json-text.ts";
import type { RunSummaryView } from "../core/run/view.ts";
import { withoutFormula } from "../core/steps/csv.ts";
import type { Page } from "../store/page.ts";
import type { RunFilter, StoredRun } from "../store/runs.ts";
import type { Reads } from "../store/store.ts";
import { viewSummaries } from "./run-views.ts";

const RUNS_PER_CHUNK = 250;

const COLUMNS: Record<string, (run: RunSummaryView) => string | number | null | undefined> = {
  id: (run) => run.id,
  automation: (run) => run.automation,
  version: (run) => run.version,
  key: (run) => run.key,
  status: (run) => run.status,
  trigger: (run) => run.trigger.type,
  event: (run) => run.trigger.event,
  scheduled_at: (run) => run.trigger.scheduled_at,
  accepted_at: (run) => run.accepted_at,
  deadline: (run) => run.deadline,
  wake_at: (run) => run.wake_at,
  finished_at: (run) => run.finished_at,
  error_code: (run) => run.error?.code,
  error_message: (run) => run.error?.message,
  data: (run) => stringifyJson(run.trigger.data),
  subject: (run) => run.subject,
};

/** Newest first, a page at a time, so that any number of runs takes little memory and holds up no timer. */
export async function* runsAsCsv(read: Reads, filter: RunFilter): AsyncGenerator<string> {
  // Without a byte order mark, Excel reads UTF-8 as the local code page.
  yield `\uFEFF${Object.keys(COLUMNS).join(",")}\r\n`;
  for (let before: number | null | undefined; before !== null; await yieldTurn()) {
    const { items, next }: Page<StoredRun> = await read.runs.list(filter, { limit: RUNS_PER_CHUNK, before });
    yield (await viewSummaries(read, items)).map(rowOf).join("");
    before = next;
  }
}

function rowOf(run: RunSummaryView): string {
  return `${Object.values(COLUMNS)
    .map((read) => cellOf(String(read(run) ?? "")))
    .join(",")}\r\n`;
}

function cellOf(value: string): string {
  const text = withoutFormula(value);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
