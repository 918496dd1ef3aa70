import type { AutomationView } from "../../contract/automations.ts";
import { listWords } from "../../core/wording.ts";
import { fromNow, minuteIn } from "./times.ts";

const BY_HAND = "By hand";

export function nextOccurrence({ schedule, next_occurrence: next }: AutomationView): string {
  return next === null ? "" : `${minuteIn(schedule?.timezone, next)}, ${fromNow(next)}`;
}

/** What starts the live version's runs. */
export function startedBy({ schedule, draft, has_unpublished_changes }: AutomationView): string {
  if (schedule) return schedule.description;
  // Only the draft is at hand, and it may have another trigger.
  if (has_unpublished_changes) return "No schedule";
  const { event } = draft.trigger as { event?: string | string[] };
  return event ? `On ${listWords([event].flat(), "or")}` : BY_HAND;
}

/** Indented lines that say when an automation will run. */
export function outlook(automation: AutomationView): string[] {
  const { name, state } = automation;
  const next = nextOccurrence(automation);
  const trigger = startedBy(automation);
  const lines = trigger === BY_HAND ? [] : [trigger];
  if (state === "paused") lines.push(`It is paused. To let it run: belfry resume ${name}`);
  else if (next) lines.push(`Next: ${next}`);
  else if (trigger === BY_HAND) lines.push(`To start it: belfry start ${name}`);
  return lines.map((line) => `  ${line}`);
}
