import type { Instant } from "../core/time/units.ts";

/** What was accepted at `from` or later, and before `to`. */
export interface Period {
  from?: Instant | undefined;
  to?: Instant | undefined;
}

export interface PageRequest<Cursor = number> {
  limit: number;
  /** The `next` of the page before. */
  before?: Cursor | undefined;
}

/** Newest first. A page of large items holds fewer than asked for, but never none while there are more. */
export interface Page<Item, Cursor = number> {
  items: Item[];
  next: Cursor | null;
}

/** How far a sweep through old rows has come. Some of them stay, and are then not read again in each of its steps. */
export type PruneCursor = readonly [at: Instant, seq: number];

export const SWEEP_START: PruneCursor = [0, 0];
