import type { AutomationView } from "../../contract/automations.ts";
import { BY_HAND, startedBy } from "../../contract/words.ts";
import { invocation } from "../invocation.ts";
import { fromNow, minuteIn } from "./times.ts";

export function nextOccurrence({ schedule, next_occurrence: next }: AutomationView): string {
  return next === null ? "" : `${minuteIn(schedule?.timezone, next)}, ${fromNow(next)}`;
}

/** Indented lines that say when an automation will run. */
export function outlook(automation: AutomationView): string[] {
  const { name, state } = automation;
  const next = nextOccurrence(automation);
  const trigger = startedBy(automation);
  const lines = trigger === BY_HAND ? [] : [trigger];
  if (state === "paused") lines.push(`It is paused. To let it run: ${invocation()} resume ${name}`);
  else if (next) lines.push(`Next: ${next}`);
  else if (trigger === BY_HAND) lines.push(`To start it: ${invocation()} start ${name}`);
  return lines.map((line) => `  ${line}`);
}
