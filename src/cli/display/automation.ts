import type { AutomationView } from "../../contract/automations.ts";
import { fromNow, minuteIn } from "./times.ts";

export function nextOccurrence({ schedule, next_occurrence: next }: AutomationView): string {
  return next === null ? "" : `${minuteIn(schedule?.timezone, next)}, ${fromNow(next)}`;
}

/** Indented lines that say when an automation will run. */
export function outlook(automation: AutomationView): string[] {
  const { name, state, schedule } = automation;
  const next = nextOccurrence(automation);
  const lines = schedule ? [schedule.description] : [];
  if (state === "paused") lines.push(`It is paused. To let it run: belfry resume ${name}`);
  else if (next) lines.push(`Next: ${next}`);
  else if (!schedule) lines.push(`To start it: belfry start ${name}`);
  return lines.map((line) => `  ${line}`);
}
