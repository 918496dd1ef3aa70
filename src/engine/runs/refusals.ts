// What the operations on runs have in common when they refuse.

import { Refusal } from "../../core/problem.ts";
import { isTemporary } from "../commit/obstacles.ts";

export function automationDeleted(): Refusal {
  return new Refusal("conflict", "automation_deleted", "The run's automation has been deleted.");
}

/** The code under which a bulk job counts a run that it leaves alone. A temporary error is thrown again. */
export function refusalCodeOf(error: unknown): string {
  if (isTemporary(error)) throw error;
  return error instanceof Refusal ? error.code : "internal_error";
}
