// What keeps a secret, a connection, a calendar or a called automation from being deleted.
import { setImmediate as yieldTurn } from "node:timers/promises";
import { byName, callsIn } from "../../core/automation/calls.ts";
import { loadAutomation } from "../../core/automation/check.ts";
import type { JsonObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import { type Need, needFor } from "../../core/resources/needs.ts";
import { ACTIVE_STATUSES } from "../../core/run/run.ts";
import { listWords, quote, shorten } from "../../core/wording.ts";
import type { PageRequest } from "../../store/page.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { RunFilter, StoredRun } from "../../store/runs.ts";
import type { Reads } from "../../store/store.ts";
import { eachAutomation } from "../automations/each-automation.ts";

export type ResourceId = Pick<StoredResource, "workspaceId" | "kind" | "name">;
type UsedId = ResourceId | (Omit<ResourceId, "kind"> & { kind: "automation" });

/** Refuses if a webhook source or a live version uses it. */
export async function assertUnused(reads: Reads, id: UsedId, deed: string): Promise<void> {
  const [source] = id.kind === "secret" ? await reads.sources.signedWith(id.workspaceId, id.name) : [];
  if (source !== undefined) throw inUse(id, deed, `the webhook source ${quote(source)} checks signatures with it`);
  const users = await liveUsersOf(reads, id);
  if (users.length === 0) return;
  const names = shorten(listWords(users.map(quote)), 500);
  const fix = users.length === 1 ? "uses it. Publish a version" : "use it. Publish versions";
  throw inUse(id, deed, `${names} ${fix} without it first`);
}

/**
 * Refuses also if an active run of an older version needs it. That may read many runs, so call it before the write,
 * and `assertUnused` again within it. Meanwhile no run starts on an older version, and none comes to need more.
 */
export async function assertUnneeded(reads: Reads, id: UsedId, deed: string): Promise<void> {
  await assertUnused(reads, id, deed);
  const { workspaceId, name } = id;
  for (const [automationId, versions] of await reads.automations.versionsMentioning(workspaceId, name, "former")) {
    const run = await firstRunNeeding(reads, { workspaceId, automationId, versions, statuses: ACTIVE_STATUSES }, id);
    if (run === undefined) continue;
    const example = `${run.id} on version ${run.version} of ${quote(run.automation)}`;
    throw inUse(id, deed, `active runs of an older version need it, such as ${example}. Wait for them, or cancel them`);
  }
}

/** Whether a live version signs with this secret. */
export async function isUsedToSign(reads: Reads, id: UsedId): Promise<boolean> {
  return (await liveUsersOf(reads, id, ({ isSigning = false }) => isSigning)).length > 0;
}

async function liveUsersOf(
  { automations }: Reads,
  { workspaceId, kind, name }: UsedId,
  counts: (use: { name: string; isSigning?: true }) => boolean = () => true,
): Promise<string[]> {
  if (kind === "automation") {
    const callers = await automations.liveDefinitions(workspaceId, "callers");
    const calling = callers.filter((each) => callsIn(each).some(({ automation }) => automation === name));
    return [...byName(calling).keys()].sort();
  }
  const users: string[] = [];
  for await (const automation of eachAutomation(automations, workspaceId)) {
    const { id, version, state } = automation;
    const live = version === null || state === "retired" ? undefined : await automations.version(id, version);
    // Compiling is slow, and most definitions do not even mention the name.
    if (live === undefined || !JSON.stringify(live.definition).includes(name)) continue;
    const { uses, dayUses } = loadAutomation(live.definition);
    if ([...uses, ...dayUses].some((use) => use.kind === kind && use.name === name && counts(use)))
      users.push(automation.name);
  }
  return users.sort();
}

/** The filter must name one automation. */
export async function firstRunNeeding(reads: Reads, filter: RunFilter, id: UsedId): Promise<StoredRun | undefined> {
  const needs = new Map<number, Need>();
  for (let request: PageRequest | undefined = { limit: LIMITS.pageSize }; request; await yieldTurn()) {
    const { items, next } = await reads.runs.list(filter, request);
    for (const run of items) {
      const { automationId, version } = run;
      if (!needs.has(version)) {
        const stored = await reads.automations.version(automationId, version);
        needs.set(version, needFor(stored?.definition as JsonObject, id));
      }
      if (needs.get(version)?.(run)) return run;
    }
    request = next === null ? undefined : { limit: LIMITS.pageSize, before: next };
  }
  return undefined;
}

function inUse({ kind, name }: UsedId, deed: string, reason: string): Refusal {
  return new Refusal("conflict", `${kind}_in_use`, `The ${kind} ${quote(name)} cannot be ${deed} while ${reason}.`);
}
