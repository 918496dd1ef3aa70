// What accepted events have yet to do.

import { lookupKeyOf } from "../core/event/event.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredEvent } from "./events.ts";
import type { ListenerCursor } from "./listeners.ts";

/** Stands for the key of a run to be started, if the node that accepted the event could not compute it. */
export const ANY_KEY = "";
/** Stands for the key of a run that has none. No real key has a control character. */
export const NO_KEY = "\t";

/** The deliveries to one automation for one key. They happen in the order of their positions. */
export interface Lane {
  workspaceId: number;
  automationId: number;
  /** The event's key, or the key of the run to be started. */
  key: string;
}

export interface Position {
  /** The event's. */
  seq: number;
  /**
   * For one event they happen in this order, which is also that of the alphabet. A run that began to listen late has
   * to `catch_up` with it. The event reaches a single `run`, or is spread to many `runs`. Then it may `start` one.
   * Last come the runs that have read the stored events up to this one, and have more that are `unread`.
   */
  kind: "catch_up" | "run" | "runs" | "start" | "unread";
}

export interface Delivery extends Lane, Position {
  /** It happens as of this time, and with the events up to this number in sight. But for `unread`, they are the event's. */
  at: Instant;
  upTo: number;
  /** Empty unless it is for one run. */
  runId: string;
  /** For `runs`: the last listener that it has been spread to. */
  after: ListenerCursor | null;
  /** For a start: the automation's name, and how it stood at acceptance. A null version is the one live at delivery. */
  automation: string;
  version: number | null;
  isPaused: boolean;
}

export interface LaneQuery {
  automationId: number;
  /** The keys to leave out. */
  except: string[];
  limit: number;
}

export function deliveryTo(
  automationId: number,
  event: Pick<StoredEvent, "workspaceId" | "key" | "source" | "seq" | "acceptedAt">,
  kind: Position["kind"],
): Delivery {
  const { workspaceId, seq, acceptedAt: at } = event;
  return {
    workspaceId,
    automationId,
    key: lookupKeyOf(event) ?? NO_KEY,
    seq,
    kind,
    at,
    upTo: seq,
    runId: "",
    after: null,
    automation: "",
    version: null,
    isPaused: false,
  };
}

export interface DeliveryReads {
  /** The ids of those with a backlog, in order. */
  automations(): Promise<number[]>;
  /** The lanes of the oldest deliveries. Those far behind the excepted lanes come in the order of their keys instead. */
  oldestLanes(queries: LaneQuery[]): Promise<Lane[][]>;
  oldest(queries: (Lane & { limit: number })[]): Promise<Delivery[][]>;
  /** Where an event that has yet to be offered to the automation's trigger waits. */
  laneOfStart(automationId: number, seq: number): Promise<Lane | undefined>;
  /** Where the first event waits that came while the automation was paused. */
  firstPaused(automationId: number): Promise<Lane | undefined>;
  /** Those of some events, by `seq`, that are still in a backlog. */
  undelivered(seqs: number[]): Promise<number[]>;
  /** When the event that has waited longest was accepted. */
  oldestAt(): Promise<Instant | null>;
}

export interface DeliveryWrites {
  /** One that is stored already is not added again. */
  change(removed: Delivery[], added: Delivery[]): Promise<void>;
}
