import type { JsonObject } from "../core/json.ts";
import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest } from "./page.ts";

/** An address at which another system posts in its own format. */
export interface StoredSource {
  workspaceId: number;
  name: string;
  token: string;
  definition: JsonObject;
  lastRefusal: { at: Instant; code: string; message: string } | null;
  createdAt: Instant;
  updatedAt: Instant;
}

export interface SourceReads {
  find(workspaceId: number, name: string): Promise<StoredSource | undefined>;
  findByToken(token: string): Promise<StoredSource | undefined>;
  list(workspaceId: number, page: PageRequest): Promise<Page<StoredSource>>;
  /** The names of those that check signatures with the secret. */
  signedWith(workspaceId: number, secret: string): Promise<string[]>;
}

export interface SourceWrites {
  save(source: StoredSource): Promise<void>;
  /** Gives whether it was there. */
  remove(workspaceId: number, name: string): Promise<boolean>;
}
