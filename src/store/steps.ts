import type { StepRecord } from "../core/run/run.ts";
import type { Page } from "./page.ts";

export interface StepRange {
  runId: string;
  /** Positions, counted from 0. Both are left out. */
  after: number;
  before: number;
}

/** A run's finished steps. They never change. */
export interface StepReads {
  /** Oldest first, and fewer than `limit` if they are large. The cursor is a position. */
  list(range: StepRange, limit: number): Promise<Page<StepRecord>>;
}
