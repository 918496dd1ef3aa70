import { listWords } from "../core/wording.ts";
import type { AutomationView } from "./automations.ts";

export const BY_HAND = "By hand";

/** What starts the live version's runs. */
export function startedBy({ schedule, draft, has_unpublished_changes }: AutomationView): string {
  if (schedule) return schedule.description;
  // Only the draft is at hand, and it may have another trigger.
  if (has_unpublished_changes) return "No schedule";
  const { event } = (draft.trigger ?? {}) as { event?: string | string[] };
  return event ? `On ${listWords([event].flat(), "or")}` : BY_HAND;
}
