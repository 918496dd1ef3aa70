import { LIMITS } from "../../core/limits.ts";
import type { AutomationReads, DraftedAutomation } from "../../store/automations.ts";
import type { PageRequest } from "../../store/page.ts";

/** Holds one page at a time in memory. */
export async function* eachAutomation(
  automations: AutomationReads,
  workspaceId: number,
): AsyncIterable<DraftedAutomation> {
  for (let request: PageRequest | undefined = { limit: LIMITS.pageSize }; request; ) {
    const { items, next } = await automations.list(workspaceId, request);
    yield* items;
    request = next === null ? undefined : { limit: LIMITS.pageSize, before: next };
  }
}
