import { fromJson, unpack, type Value } from "../expression/values.ts";
import type { Instant } from "../time/units.ts";
import type { Run, RunTrigger } from "./run.ts";

export type Vars = Record<string, string>;

export interface Variables extends Record<string, Value> {
  steps: Map<string, Value>;
}

/** What a run's expressions see. */
export function variablesOf(run: Run, vars: Vars, now: Instant): Variables {
  return {
    trigger: triggerValue(run.trigger),
    steps: new Map(run.progress.outputs.map(([id, packed]) => [id, unpack(packed)])),
    run: { id: run.id, key: run.key, accepted_at: new Date(run.acceptedAt), deadline: new Date(run.deadline) },
    vars: fromJson(vars),
    now: new Date(now),
  };
}

export function triggerValue({ type, data, event, scheduledAt }: RunTrigger): Value {
  const occurred_at = event?.occurredAt === undefined ? null : new Date(event.occurredAt);
  return { type, data: fromJson(data), event: event?.type ?? null, scheduled_at: new Date(scheduledAt), occurred_at };
}
