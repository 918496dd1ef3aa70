// What the main thread and the thread of actions tell each other. Each message is a list in JSON, to share its cost.
import type { Json } from "../../core/json.ts";
import type { ActionResult, SendOptions } from "../../core/steps/action.ts";
import type { Instant } from "../../core/time/units.ts";
import type { ActionOptions } from "../actions.ts";

/** A message is sent once it is this long, and the main thread reads about as much in each turn of its event loop. */
export const PORTION_CHARACTERS = 256 * 1024;

export type ThreadOptions = Omit<ActionOptions, "now">;

/** An id alone drops that attempt: it is stopped if it still runs, and its memory is released. */
export type Order = [id: number, type: string, input: Json, options: SendOptions] | [id: number];

export interface Orders {
  /** By the server's clock, which on PostgreSQL is the database's. */
  now: Instant;
  orders: Order[];
}

/** A result that `isHeld` counts against a budget until the main thread drops its attempt. */
export type Report = [id: number, result: ActionResult, isHeld: boolean];
