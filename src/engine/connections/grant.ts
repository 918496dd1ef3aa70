// What an OAuth connection has been granted. It is a resource of its own, so that a renewal changes no connection.
import type { ConnectionSettings } from "../../core/resources/connection.ts";
import { oauthOf } from "../../core/resources/connection.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StoredResource } from "../../store/resources.ts";

export type GrantState = {
  /** Tells it from an earlier one with the same name. */
  id: string;
  /** Rises whenever it is tried anew after a failure. */
  round: number;
  /** Set while a node renews the tokens. */
  renewingUntil: Instant | null;
  /** The server has refused it for good. */
  failure: { code: string; message: string } | null;
  /** An admin is on the way to the authorization server. */
  pending: { digest: string; redirectUri: string; expiresAt: Instant } | null;
};

/** The sealed part. */
export interface Tokens {
  access: string;
  refresh: string | undefined;
  /** Both are null if the server names no lifetime. */
  renewAt: Instant | null;
  expiresAt: Instant | null;
  /** How the server took the client's secret. */
  method: "basic" | "post";
}

export function emptyGrant({ workspaceId, name }: StoredResource, id: string, now: Instant): StoredResource {
  const plain: GrantState = { id, round: 0, renewingUntil: null, failure: null, pending: null };
  return { workspaceId, kind: "grant", name, plain, sealed: null, createdAt: now, updatedAt: now };
}

export function stateOf(grant: StoredResource): GrantState {
  return grant.plain as GrantState;
}

export function withState(grant: StoredResource, changes: Partial<GrantState>, now: Instant): StoredResource {
  const before = stateOf(grant);
  const round = before.round + Number(before.failure !== null && changes.failure === null);
  return { ...grant, plain: { ...before, ...changes, round }, updatedAt: now };
}

/** Runs wait for a connection that is not `ready`. */
export function statusOfConnection(
  connection: StoredResource,
  grant: StoredResource | undefined,
): "ready" | "not_connected" | "failed" {
  const oauth = oauthOf(connection.plain as ConnectionSettings);
  if (oauth === undefined) return "ready";
  if (grant && stateOf(grant).failure) return "failed";
  return (oauth.authorize_url === null ? connection.sealed : grant?.sealed) ? "ready" : "not_connected";
}
