import { loadAutomation } from "../automation/check.ts";
import type { JsonObject } from "../json.ts";
import { pastPathOf } from "../run/quiet-hours.ts";
import type { Run } from "../run/run.ts";

export type Need = (run: Run) => boolean;

/** Tells whether an active run of a published version may still need a secret, a connection or a calendar. */
export function needFor(definition: JsonObject, { kind, name }: { kind: string; name: string }): Need {
  const { steps, uses, dayUses } = loadAutomation(definition);
  const named = [...uses, ...dayUses].filter((use) => use.kind === kind && use.name === name);
  const written = definition.steps as JsonObject[];
  const users = new Set(named.map(({ path: [part, index] }) => part === "steps" && written[index as number]?.id));
  // A delay's window holds for the actions after it, and a schedule's next occurrence ends their retries.
  const bindsActions = kind === "calendar" && named.length > 0;
  const needing = [...steps.values()].filter(({ id, action }) => users.has(id) || (bindsActions && action));
  const lastRank = Math.max(...needing.map(({ rank }) => rank));
  const precedesUse = (id: string): boolean => (steps.get(id)?.rank ?? Number.POSITIVE_INFINITY) <= lastRank;
  return ({ progress: { step, next, quietHours } }) =>
    precedesUse(step?.id ?? next) || (quietHours !== undefined && precedesUse(pastPathOf(steps, quietHours)));
}
