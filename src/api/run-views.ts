import type { PageView } from "../contract/page.ts";
import { sizeOf } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { Credentials } from "../core/masking/credentials.ts";
import { withCount, withItems } from "../core/run/lists.ts";
import { type StepRecord, stepsFinished } from "../core/run/run.ts";
import { type RunSummaryView, type RunView, type StepView, viewRunSummary, viewStep } from "../core/run/view.ts";
import { CredentialTrail } from "../engine/runs/credential-trail.ts";
import type { RunWithHistory } from "../engine/runs/find-run.ts";
import { EarlierSteps, WorkPacer } from "../engine/runs/step-search.ts";
import type { PageRequest } from "../store/page.ts";
import type { StoredRun } from "../store/runs.ts";
import type { Reads } from "../store/store.ts";
import { viewPage } from "./pages.ts";

const earlierSteps = new WeakMap<Reads, EarlierSteps>();

/** Requests to one store share what they have learned of its large runs. */
export function trailOf(read: Reads): CredentialTrail {
  if (!earlierSteps.has(read)) earlierSteps.set(read, new EarlierSteps(read.steps));
  return new CredentialTrail(read, earlierSteps.get(read));
}

/** With as many of its last steps as fill a page. */
export async function viewStoredRun(read: Reads, { run, history }: RunWithHistory): Promise<RunView> {
  const credentials = await trailOf(read).ofRun(run, history);
  const { step } = run.progress;
  const records = step ? [...history, step] : history;
  const steps = (await viewSteps(read, run.id, records.toReversed(), credentials)).reverse();
  const result = credentials.mask(run.progress.result ?? null);
  const omitted = records.at(-steps.length)?.position ?? 0;
  return Object.assign(viewRunSummary(run, credentials), { result, steps }, omitted > 0 && { steps_omitted: omitted });
}

/** Oldest first. The cursor is the position of the step before. */
export async function viewStepPage(
  read: Reads,
  { run, history }: RunWithHistory,
  { limit, before: after = -1 }: PageRequest,
): Promise<PageView<StepView>> {
  const credentials = await trailOf(read).ofRun(run, history);
  const { step } = run.progress;
  // Steps that have finished since the run was read may hold credentials that are not known yet.
  const { items, next } = await read.steps.list({ runId: run.id, after, before: stepsFinished(run.progress) }, limit);
  const records = step && next === null && step.position > after ? [...items, step] : items;
  const views = await viewSteps(read, run.id, records.slice(0, limit), credentials);
  const isLast = next === null && views.length === records.length;
  return viewPage(
    { items: views, next: isLast ? null : (records[views.length - 1] as StepRecord).position },
    (view) => view,
  );
}

/** The first of them that fill a page. */
async function viewSteps(
  read: Reads,
  runId: string,
  records: StepRecord[],
  credentials: Credentials,
): Promise<StepView[]> {
  const pacer = new WorkPacer();
  const views: StepView[] = [];
  let characters = 0;
  for (const stored of records) {
    const record = stored.list || stored.calling || stored.addresses ? await completed(read, runId, stored) : stored;
    // The run's credentials were gathered without its lists.
    views.push(viewStep(record, stored.list ? credentials.and([Credentials.in(record.output)]) : credentials));
    if (views.length === records.length) break;
    const length = sizeOf(record);
    characters += length;
    if (characters >= LIMITS.pageBytes) break;
    await pacer.after(length);
  }
  return views;
}

/** With what is stored beside the run: the first of its list's items, how its children stand, and its links' answer. */
async function completed({ lists, calls, links }: Reads, runId: string, record: StepRecord): Promise<StepRecord> {
  const { list, calling, position } = record;
  const [call] = calling ? await calls.findEach([{ runId, position }]) : [];
  const [answer] = record.addresses?.links.length ? await links.answers([{ runId, step: record.id }]) : [];
  const counted = list?.field === "events" ? withCount(record, await lists.countEvents(runId, list)) : record;
  const whole = list ? withItems(counted, await lists.read(runId, list, LIMITS.stepValueCharacters)) : record;
  return { ...whole, ...(call && { tally: call.tally }), answer };
}

/** One after the other, so that only one run's history is in memory at a time. */
export async function viewSummaries(read: Reads, runs: StoredRun[]): Promise<RunSummaryView[]> {
  const trail = trailOf(read);
  const views: RunSummaryView[] = [];
  for (const run of runs) views.push(viewRunSummary(run, await trail.ofSummary(run)));
  return views;
}
