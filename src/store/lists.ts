import type { Json } from "../core/json.ts";
import type { ListPart, ListRef } from "../core/run/lists.ts";
import type { ItemRef } from "./calls.ts";
import type { StoredRun } from "./runs.ts";

export interface ListReads {
  /** With `characters`, it gives only as many of the first items as about fill those. */
  read(runId: string, list: ListRef, characters?: number): Promise<Json[]>;
  /** How many of a list of collected events have not been erased. */
  countEvents(runId: string, list: ListRef): Promise<number>;
  /** The part that holds each item. Where parts are large, it gives only the first few. */
  partsWith(items: ItemRef[]): Promise<(ListPart | undefined)[]>;
}

export interface ListWrites {
  add(parts: (ListPart & Pick<StoredRun, "id" | "workspaceId">)[]): Promise<void>;
}
