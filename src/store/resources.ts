import type { Json } from "../core/json.ts";
import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest } from "./page.ts";

/** A grant has the OAuth tokens of the connection with its name. A workspace has one `link_key`. */
export type ResourceKind = "secret" | "variable" | "connection" | "calendar" | "topic" | "grant" | "link_key";

/** What a workspace keeps under a name for its automations to use. */
export interface StoredResource {
  workspaceId: number;
  kind: ResourceKind;
  name: string;
  /** The part that may be shown: a variable's value, a connection without its credentials. */
  plain: Json;
  sealed: string | null;
  createdAt: Instant;
  updatedAt: Instant;
}

export interface ResourceReads {
  find(workspaceId: number, kind: ResourceKind, name: string): Promise<StoredResource | undefined>;
  all(workspaceId: number, kind: ResourceKind): Promise<StoredResource[]>;
  names(workspaceId: number, kind: ResourceKind): Promise<string[]>;
  list(workspaceId: number, kind: ResourceKind, page: PageRequest): Promise<Page<StoredResource>>;
  /** Those of every workspace that have a sealed part. */
  sealed(): Promise<StoredResource[]>;
}

export interface ResourceWrites {
  save(resource: StoredResource): Promise<void>;
  /** Gives whether it was there. */
  remove(workspaceId: number, kind: ResourceKind, name: string): Promise<boolean>;
}
