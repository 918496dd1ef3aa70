import { existingAutomation } from "../../engine/automations/refusals.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { Reads } from "../../store/store.ts";

export async function automationOf(
  { automations }: Reads,
  { workspaceId, params }: { workspaceId: number; params: { name: string } },
): Promise<StoredAutomation> {
  return existingAutomation(await automations.find(workspaceId, params.name), params.name);
}
