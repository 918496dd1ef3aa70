// What secrets, variables, connections and calendars have in common.
import type { Json } from "../../core/json.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import type { ConnectionSettings } from "../../core/resources/connection.ts";
import { signingWarning } from "../../core/resources/signing-secret.ts";
import type { Inventory } from "../../core/resources/uses.ts";
import type { Instant } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import type { ResourceKind, StoredResource } from "../../store/resources.ts";
import { sealId } from "../../store/secret-cipher.ts";
import type { Audit, Reads, Store, Transaction } from "../../store/store.ts";
import { digestOf } from "../digest.ts";
import type { Environment } from "../environment.ts";
import { assertExpected, type Expectation } from "../expectation.ts";
import { assertUnneeded, assertUnused, type ResourceId } from "./resource-users.ts";

export async function inventoryOf(
  { resources }: Reads,
  workspaceId: number,
  { keyring, publicUrl }: Environment,
): Promise<Inventory> {
  const connections = await resources.all(workspaceId, "connection");
  const secrets = await resources.all(workspaceId, "secret");
  return {
    secrets: secrets.map(({ name }) => name),
    signingWarning(name): string | undefined {
      const secret = secrets.find((each) => each.name === name);
      return secret && signingWarning(name, keyring.open(secret, secret.sealed as string));
    },
    variables: await resources.names(workspaceId, "variable"),
    topics: await resources.names(workspaceId, "topic"),
    hasPublicUrl: publicUrl !== undefined,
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

/** It covers only the id of a sealed value, so a guess at a secret cannot be checked against it. */
export function digestOfResource({ kind, plain, sealed }: StoredResource): string {
  // A calendar can be large, and keeps its own.
  return kind === "calendar" ? (plain as { digest: string }).digest : digestOf([plain as Json, sealId(sealed)]);
}

export async function saveResource(
  { resources }: Transaction,
  content: Omit<StoredResource, "createdAt" | "updatedAt"> & { kind: Exclude<ResourceKind, "grant" | "link_key"> },
  now: Instant,
  expected?: Expectation,
): Promise<StoredResource> {
  const { workspaceId, kind, name } = content;
  const before = await resources.find(workspaceId, kind, name);
  assertExpected(kind, before && { name, digest: digestOfResource(before) }, expected);
  if (before === undefined && (await resources.names(workspaceId, kind)).length >= LIMITS.resourcesOfAKind) {
    const message = `A workspace has at most ${formatCount(LIMITS.resourcesOfAKind)} ${kind}s. Delete one first.`;
    throw new Refusal("conflict", `too_many_${kind}s`, message);
  }
  const resource = { ...content, createdAt: before?.createdAt ?? now, updatedAt: now };
  await resources.save(resource);
  return resource;
}

export async function deleteResource(store: Store, id: ResourceId, audit?: Audit): Promise<void> {
  const { workspaceId, kind, name } = id;
  // An expression can allow for a missing variable, and so needs none.
  const isGuarded = kind !== "variable";
  await existingResource(store.read, id);
  if (isGuarded) await assertUnneeded(store.read, id, "deleted");
  await store.write(async (transaction) => {
    if (!(await transaction.resources.remove(workspaceId, kind, name))) throw notFound(kind, name);
    if (isGuarded) await assertUnused(transaction, id, "deleted");
  }, audit);
}

function notFound(kind: ResourceKind, name: string): Refusal {
  return new Refusal("not_found", `${kind}_not_found`, `There is no ${kind} ${quote(name)}.`);
}
