// A late or replayed event must not bring back a booking that has been cancelled, nor put an old one in place of a new one.

import { occurredAfter } from "../../core/event/order.ts";
import { eventKeyOf } from "../../core/links/event-key.ts";
import type { RunContext } from "../../core/run/context.ts";
import { isReplacedBy, judgeForCancel } from "../../core/run/event-matching.ts";
import { failedToStart } from "../../core/run/opening.ts";
import type { Run, RunTrigger } from "../../core/run/run.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { Page } from "../../store/page.ts";
import type { RunReads, StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { keyLock } from "../commit/locks.ts";
import { eventsSince } from "./listening.ts";
import { eventFailed } from "./outbox.ts";

type KeyedRun = Run & Pick<StoredRun, "workspaceId" | "automationId"> & { key: string };
type TriggerEvent = NonNullable<RunTrigger["event"]>;

/** The id of an event before `asOf` that is later than the trigger of a run about to start, and would cancel or replace it. */
export function outdatingEventId(batch: Batch, run: KeyedRun, context: RunContext, asOf: number): string | undefined {
  const { workspaceId, key } = run;
  const own = run.trigger.event as TriggerEvent;
  const { trigger, overlap, listensTo } = context.automation;
  const replacing = overlap === "replace" && trigger.type === "event" ? trigger : undefined;
  const cancelOn = listensTo?.cancelOn ?? [];
  const types = [...cancelOn, ...(replacing?.event ?? [])];
  for (const event of eventsSince(batch, run, { workspaceId, key, types }, asOf - 1)) {
    if (occurredAfter(event, own) && isReplacedBy(run, event, context)) return event.id;
    if (!cancelOn.includes(event.type)) continue;
    const verdict = judgeForCancel(run, event, context);
    if (verdict.outcome === "passed") return event.id;
    for (const failure of eventFailed({ ...run, id: null }, { event, step: null, verdict })) batch.events.emit(failure);
  }
  // A trigger that maps its key can take events with another key or with none, which are found by their runs.
  const newest = replacing && (asOf > own.seq || replacing.key) ? newestTrigger(batch, run) : undefined;
  return newest && (occurredAfter(newest, own) ?? newest.seq > own.seq) ? newest.id : undefined;
}

/** The first event since the run's trigger that its version cancels on. */
export function cancellingEventSince(batch: Batch, run: StoredRun, context: RunContext): StoredEvent | undefined {
  const { workspaceId } = run;
  const key = eventKeyOf(run);
  if (key === null) return undefined;
  for (const event of eventsSince(
    batch,
    run,
    { workspaceId, key, types: run.progress.inbox?.cancelOn ?? [] },
    Infinity,
  )) {
    if (judgeForCancel(run, event, context).outcome === "passed") return event;
  }
  return undefined;
}

function newestTrigger(batch: Batch, { workspaceId, automationId, key }: KeyedRun): TriggerEvent | undefined {
  const line = { workspaceId, automationId, key };
  batch.backlog.assertNoneBefore(line, batch.moment);
  const started = [...batch.runs.changes.values()].findLast(
    ({ stored, run }) => !stored && run.automationId === automationId && run.key === key && !failedToStart(run),
  );
  if (started) return started.run.trigger.event;
  return batch.reader.get(`newest ${automationId} ${keyLock(workspaceId, key)}`, ({ runs }) =>
    newestStored(runs, line),
  );
}

async function newestStored(
  runs: RunReads,
  filter: Pick<KeyedRun, "workspaceId" | "automationId" | "key">,
): Promise<TriggerEvent | undefined> {
  for (let limit = 1, before: number | null | undefined; before !== null; limit = Math.min(2 * limit, 128)) {
    const page: Page<StoredRun> = await runs.list(filter, { limit, before });
    const newest = page.items.find((run) => !failedToStart(run));
    if (newest) return newest.trigger.event;
    before = page.next;
  }
  return undefined;
}
