import { STEP_TYPE_OF } from "../core/resources/connection.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredRun } from "./runs.ts";

/** An automation's queued runs that need the same connection. So those that wait for one hold up no others. */
export interface Queue {
  workspaceId: number;
  automationId: number;
  automation: string;
  /** Its name, or empty for the runs that need none. */
  connection: string;
}

/** Held runs are in no queue. */
export interface QueueReads {
  /** Those that have runs. */
  all(): Promise<Queue[]>;
  /** Locks them, and passes over those that another transaction holds. Large runs come in smaller numbers. */
  takeOldest(queue: Queue, limit: number): Promise<{ runs: StoredRun[]; hasMore: boolean }>;
  /** How many attempts through a connection hold a lease, on any node. */
  countInFlight(workspaceId: number, connection: string, now: Instant): Promise<number>;
}

const TYPES_WITH_CONNECTIONS: readonly string[] = Object.values(STEP_TYPE_OF);

/** Stands for the connection of a queued run that is at no step. It is due, and so waits for no slot. */
export const NO_STEP = "\t";

/** The name of the connection that the run's step sends through, or empty. */
export function connectionOf({ status, progress: { step } }: StoredRun): string {
  if (step === null && status === "queued") return NO_STEP;
  if (step === null || !TYPES_WITH_CONNECTIONS.includes(step.type)) return "";
  return (step.input as { connection: string } | null)?.connection ?? "";
}

export function queueOf(run: StoredRun): Queue {
  const { workspaceId, automationId, automation } = run;
  return { workspaceId, automationId, automation, connection: connectionOf(run) };
}
