// Who cares about which events, kept so that an event finds them by an index and looks at nobody else.
import type { AutomationName, StoredAutomation } from "./automations.ts";

/**
 * A run that an event may cancel or wake. A run with a wait anywhere in its steps also has one with an empty key and
 * automation 0, which only keeps events of that type from being pruned.
 */
export interface Listener {
  workspaceId: number;
  type: string;
  key: string;
  automationId: number;
  /** Only later events reach it. */
  afterSeq: number;
  runId: string;
}

export type ListenerCursor = Pick<Listener, "afterSeq" | "runId">;

export type EventType = Pick<Listener, "workspaceId" | "type">;
export type Topic = Pick<Listener, "workspaceId" | "type" | "key">;
export type TopicListener = Pick<Listener, "automationId" | "runId">;

export interface ListenerReads {
  /** For each topic, its first listeners: by automation, and then the oldest first. */
  first(topics: Topic[], limit: number): Promise<TopicListener[][]>;
  /** For each topic, the ids of one automation's first runs that listen to it, the oldest first. */
  firstOfAutomation(topics: (Topic & { automationId: number })[], limit: number): Promise<string[][]>;
  /** The ids of the automations with runs that listen to a topic, in order. */
  automations(topic: Topic): Promise<number[]>;
  /** An automation's listeners from before the event `seq`, the oldest first. */
  page(
    topic: Topic,
    automationId: number,
    seq: number,
    after: ListenerCursor | null,
    limit: number,
  ): Promise<ListenerCursor[]>;
  /** For each type, the automations whose live trigger has it, in the order of their ids. */
  triggeredBy(types: EventType[]): Promise<AutomationName[][]>;
}

export interface ListenerWrites {
  change(removed: Listener[], added: Listener[]): Promise<void>;
  setTrigger(automation: StoredAutomation, types: string[]): Promise<void>;
}
