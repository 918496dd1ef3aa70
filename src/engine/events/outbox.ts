// The events that runs and Belfry itself emit.
import { type EventContent, isOwnType, OWN_EVENTS } from "../../core/event/event.ts";
import type { JsonObject } from "../../core/json.ts";
import type { EventVerdict } from "../../core/run/event-matching.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";

export interface Outgoing extends EventContent, Pick<StoredEvent, "workspaceId" | "source" | "lineage"> {
  id?: string | undefined;
}

export const BELFRY = { type: "belfry", name: null } as const;

export function emittedBy(run: StoredRun, event: EventContent): Outgoing {
  const { workspaceId, subject } = run;
  return { ...event, workspaceId, subject, source: { type: "run", name: run.id }, lineage: lineageAfter(run) };
}

/** For a run that has just ended. */
export function alertsOf(run: StoredRun): Outgoing[] {
  const { workspaceId, automation, status, error, progress } = run;
  if (status !== "failed" && status !== "expired") return [];
  const type = status === "failed" ? OWN_EVENTS.runFailed : OWN_EVENTS.runExpired;
  const data = { run_id: run.id, step: progress.step?.id ?? null, error: error && { ...error } };
  return [
    { ...ownEvent(type, { workspaceId, name: automation }, data), subject: run.subject, lineage: lineageAfter(run) },
  ];
}

/** For an event on which a condition has failed. Its id makes it one for each event and automation, however many runs meet it. */
export function eventFailed(
  {
    workspaceId,
    automationId,
    automation: name,
    id,
    subject,
  }: Pick<StoredRun, "workspaceId" | "automationId" | "automation" | "subject"> & { id: string | null },
  { event, step, verdict }: EventVerdict,
): Outgoing[] {
  // An automation that fails on its own alert would go on for ever.
  if (verdict.outcome !== "error" || (isOwnType(event.type) && event.lineage.includes(name))) return [];
  const error = { code: verdict.code, message: verdict.detail };
  const data = { event_id: event.id, event_type: event.type, run_id: id, step, error };
  const own = ownEvent(OWN_EVENTS.eventFailed, { workspaceId, name }, data);
  own.subject = event.subject ?? subject;
  return [{ ...own, id: `evt_failed_${event.seq}_${automationId}`, lineage: [...event.lineage, name] }];
}

/** Its key is the automation's name, so that an alert's own overlap setting works per automation. */
export function ownEvent(
  type: string,
  { workspaceId, name }: Pick<StoredAutomation, "workspaceId" | "name">,
  data: JsonObject,
): Outgoing {
  return { type, key: name, data: { automation: name, ...data }, workspaceId, source: BELFRY, lineage: [] };
}

export function lineageAfter({ trigger, automation }: StoredRun): string[] {
  return [...(trigger.lineage ?? []), automation];
}
