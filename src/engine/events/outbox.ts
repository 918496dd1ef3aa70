// The events that runs and Belfry itself emit.
import { type EventContent, OWN_EVENTS } from "../../core/event/event.ts";
import type { JsonObject } from "../../core/json.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";

export interface Outgoing extends EventContent, Pick<StoredEvent, "workspaceId" | "source" | "lineage"> {
  id?: string | undefined;
}

const BELFRY = { type: "belfry", name: null } as const;

export function emittedBy(run: StoredRun, event: EventContent): Outgoing {
  return { ...event, workspaceId: run.workspaceId, source: { type: "run", name: run.id }, lineage: lineageAfter(run) };
}

/** For a run that has just ended. */
export function alertsOf(run: StoredRun): Outgoing[] {
  const { workspaceId, automation, status, error, progress } = run;
  if (status !== "failed" && status !== "expired") return [];
  const type = status === "failed" ? OWN_EVENTS.runFailed : OWN_EVENTS.runExpired;
  const data = { run_id: run.id, step: progress.step?.id ?? null, error: error && { ...error } };
  return [{ ...ownEvent(type, { workspaceId, name: automation }, data), lineage: lineageAfter(run) }];
}

/** Its key is the automation's name, so that an alert's own overlap setting works per automation. */
export function ownEvent(
  type: string,
  { workspaceId, name }: Pick<StoredAutomation, "workspaceId" | "name">,
  data: JsonObject,
): Outgoing {
  return { type, key: name, data: { automation: name, ...data }, workspaceId, source: BELFRY, lineage: [] };
}

function lineageAfter({ trigger, automation }: StoredRun): string[] {
  return [...(trigger.lineage ?? []), automation];
}
