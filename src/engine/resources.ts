// What secrets, variables, connections and calendars have in common.
import { loadAutomation } from "../core/automation/check.ts";
import { formatCount, LIMITS } from "../core/limits.ts";
import { Refusal } from "../core/problem.ts";
import type { ConnectionSettings } from "../core/resources/connection.ts";
import type { Inventory } from "../core/resources/uses.ts";
import type { Instant } from "../core/time/units.ts";
import { listWords, quote, shorten } from "../core/wording.ts";
import type { ResourceKind, StoredResource } from "../store/resources.ts";
import type { Reads, Transaction } from "../store/store.ts";
import { eachAutomation } from "./each-automation.ts";

export type ResourceId = Pick<StoredResource, "workspaceId" | "kind" | "name">;

export async function inventoryOf({ resources }: Reads, workspaceId: number): Promise<Inventory> {
  const connections = await resources.all(workspaceId, "connection");
  return {
    secrets: await resources.names(workspaceId, "secret"),
    connections: new Map(connections.map(({ name, plain }) => [name, (plain as ConnectionSettings).type])),
  };
}

export async function existingResource(
  { resources }: Reads,
  { workspaceId, kind, name }: ResourceId,
): Promise<StoredResource> {
  const found = await resources.find(workspaceId, kind, name);
  if (found) return found;
  throw notFound(kind, name);
}

export async function saveResource(
  { resources }: Transaction,
  content: Omit<StoredResource, "createdAt" | "updatedAt">,
  now: Instant,
): Promise<StoredResource> {
  const { workspaceId, kind, name } = content;
  const before = await resources.find(workspaceId, kind, name);
  if (before === undefined && (await resources.names(workspaceId, kind)).length >= LIMITS.resourcesOfAKind) {
    const message = `A workspace has at most ${formatCount(LIMITS.resourcesOfAKind)} ${kind}s. Delete one first.`;
    throw new Refusal("conflict", `too_many_${kind}s`, message);
  }
  const resource = { ...content, createdAt: before?.createdAt ?? now, updatedAt: now };
  await resources.save(resource);
  return resource;
}

export async function deleteResource(transaction: Transaction, id: ResourceId): Promise<void> {
  const { workspaceId, kind, name } = id;
  if (!(await transaction.resources.remove(workspaceId, kind, name))) throw notFound(kind, name);
  // An expression can allow for a missing variable, and so needs none.
  if (kind !== "variable") await assertUnused(transaction, id, "deleted");
}

export async function assertUnused(reads: Reads, id: ResourceId, deed: string): Promise<void> {
  const [source] = id.kind === "secret" ? await reads.sources.signedWith(id.workspaceId, id.name) : [];
  if (source !== undefined) {
    const message = `The secret ${quote(id.name)} cannot be ${deed} while the webhook source ${quote(source)} checks signatures with it.`;
    throw new Refusal("conflict", "secret_in_use", message);
  }
  const users = await liveUsersOf(reads, id);
  if (users.length === 0) return;
  const names = shorten(listWords(users.map(quote)), 500);
  const fix = users.length === 1 ? "uses it. Publish a version" : "use it. Publish versions";
  const message = `The ${id.kind} ${quote(id.name)} cannot be ${deed} while ${names} ${fix} without it first.`;
  throw new Refusal("conflict", `${id.kind}_in_use`, message);
}

async function liveUsersOf({ automations }: Reads, { workspaceId, kind, name }: ResourceId): Promise<string[]> {
  const users: string[] = [];
  for await (const automation of eachAutomation(automations, workspaceId)) {
    const live = automation.version === null ? undefined : await automations.version(automation.id, automation.version);
    // Compiling is slow, and most definitions do not even mention the name.
    if (live === undefined || !JSON.stringify(live.definition).includes(name)) continue;
    const { uses, dayUses } = loadAutomation(live.definition);
    if ([...uses, ...dayUses].some((use) => use.kind === kind && use.name === name)) users.push(automation.name);
  }
  return users.sort();
}

function notFound(kind: ResourceKind, name: string): Refusal {
  return new Refusal("not_found", `${kind}_not_found`, `There is no ${kind} ${quote(name)}.`);
}
