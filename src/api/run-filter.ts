import type { z } from "zod";
import type { runFilter } from "../contract/runs.ts";
import type { RunFilter } from "../store/runs.ts";
import type { Reads } from "../store/store.ts";

/** An unknown automation matches no run. A deleted one still matches its own. */
export async function resolveFilter(
  { automations }: Reads,
  workspaceId: number,
  { automation, status: statuses, ...rest }: z.output<typeof runFilter>,
): Promise<RunFilter> {
  if (automation === undefined) return { workspaceId, statuses, ...rest };
  const automationId = await automations.lastIdNamed(workspaceId, automation);
  return automationId === undefined
    ? { workspaceId, statuses: [], ...rest }
    : { workspaceId, automationId, statuses, ...rest };
}
