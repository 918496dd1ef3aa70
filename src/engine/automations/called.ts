// Reads the live automations that some definitions call, or are called by.

import { byName, callsIn, checkCalls, overlapNeedingKeys } from "../../core/automation/calls.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Problem } from "../../core/problem.ts";
import type { Reads } from "../../store/store.ts";

/** Those that they reach through calls, and they themselves, which take the place of their live versions. */
export async function withCalled(
  { automations }: Reads,
  workspaceId: number,
  definitions: unknown[],
): Promise<Map<string, JsonObject>> {
  const known = byName(definitions);
  const asked = new Set(known.keys());
  for (let callers = definitions; callers.length > 0; ) {
    const names = [...new Set(callers.flatMap(callsIn).map(({ automation }) => automation))].filter(
      (name) => !asked.has(name),
    );
    for (const name of names) asked.add(name);
    callers = names.length === 0 ? [] : await automations.liveDefinitions(workspaceId, names);
    for (const [name, definition] of byName(callers)) known.set(name, definition);
  }
  return known;
}

/** The problems of each, if they were published together. */
export async function problemsOfCalls(reads: Reads, workspaceId: number, definitions: unknown[]): Promise<Problem[][]> {
  const { automations } = reads;
  const reached = await withCalled(reads, workspaceId, definitions);
  const callers = definitions.some(overlapNeedingKeys) ? await automations.liveDefinitions(workspaceId, "callers") : [];
  const known = new Map([...byName(callers), ...reached]);
  const isAnyUnknown = definitions.flatMap(callsIn).some(({ automation }) => !known.has(automation));
  const published = isAnyUnknown ? await automations.publishedNames(workspaceId) : [];
  return definitions.map((definition) => checkCalls(definition, known, [...published, ...reached.keys()]));
}
