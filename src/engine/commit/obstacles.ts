// Reasons why a task cannot be done yet. None of them says that anything is wrong with the task.
import { Unreadable } from "../../core/problem.ts";
import type { Lane } from "../../store/deliveries.ts";
import { StoreUnavailable } from "../../store/store.ts";

/** The task needs something that the batch has yet to read or lock. It is tried again after the next read. */
export const NOT_READ = new Error("A task needs what its batch has not read.");

/** Another transaction holds a lock, or work outside the batch has yet to end. */
export class Locked {
  /** The lock's names, if it is of a kind that can be waited for. */
  readonly keys: string[];
  /** The end of that other work. */
  readonly until: Promise<void> | undefined;

  constructor(keys: string[] = [], until?: Promise<void>) {
    this.keys = keys;
    this.until = until;
  }
}

/** Events that were accepted earlier have yet to be delivered. */
export class EventsPending {
  readonly lane: Lane;

  constructor(lane: Lane) {
    this.lane = lane;
  }
}

/** The task can be done later, or by another node. */
export function isObstacle(error: unknown): boolean {
  return error === NOT_READ || error instanceof Locked || error instanceof EventsPending || error instanceof Unreadable;
}

/** It says nothing about a run or an automation, and so must fail none. */
export function isTemporary(error: unknown): boolean {
  return isObstacle(error) || error instanceof StoreUnavailable;
}
