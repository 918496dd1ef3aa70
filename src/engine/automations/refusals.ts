import { LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import { quote } from "../../core/wording.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import type { Reads } from "../../store/store.ts";

export function existingAutomation<Found>(automation: Found | undefined, name: string): Found {
  if (automation !== undefined) return automation;
  throw new Refusal("not_found", "automation_not_found", `There is no automation ${quote(name)}.`);
}

export async function existingRevision(
  { revisions }: Reads,
  { id, name }: StoredAutomation,
  revision: number,
): Promise<StoredRevision> {
  const found = await revisions.find(id, revision);
  if (found !== undefined) return found;
  const message = `"${name}" has no revision ${revision}. The last ${LIMITS.revisions} are kept.`;
  throw new Refusal("not_found", "revision_not_found", message);
}

export function assertPublished({ name, state }: StoredAutomation): void {
  if (state === "draft") throw new Refusal("conflict", "not_published", `"${name}" is only a draft. Publish it first.`);
}

export function assertNotRetired({ name, state, owner }: StoredAutomation): void {
  if (state !== "retired") return;
  throw new Refusal(
    "conflict",
    "retired",
    `"${name}" is retired, since "${owner}" no longer deploys it. Publish it again first.`,
  );
}

export function assertTakesRuns(automation: StoredAutomation): void {
  assertPublished(automation);
  assertNotRetired(automation);
  if (automation.state === "paused")
    throw new Refusal("conflict", "paused", `"${automation.name}" is paused. Resume it first.`);
}
