// Who cares about which events, kept so that an event finds them by an index and looks at nobody else.
import type { StoredAutomation } from "./automations.ts";
import type { StoredEvent } from "./events.ts";

export interface Listener {
  workspaceId: number;
  type: string;
  /** A run that has a wait somewhere in its steps keeps events of that type from being pruned. */
  purpose: "cancel" | "wake" | "keep";
  /** Empty for "keep". */
  key: string;
  /** The last event that was accepted before the run. */
  afterSeq: number;
  runId: string;
}

export type ListenerCursor = Pick<Listener, "afterSeq" | "runId">;

export interface ListenerReads {
  /** The runs from before the event that listen for its type and key, the oldest first. */
  runs(
    event: StoredEvent,
    purpose: "cancel" | "wake",
    after: ListenerCursor | null,
    limit: number,
  ): Promise<ListenerCursor[]>;
  /** The ids of the automations whose live trigger has the type, in order. */
  automations(workspaceId: number, type: string): Promise<number[]>;
}

export interface ListenerWrites {
  change(removed: Listener[], added: Listener[]): Promise<void>;
  setTrigger(automation: StoredAutomation, types: string[]): Promise<void>;
}
