// What the main thread and the thread of actions tell each other. Each message is a list, to share its cost.
import type { Json } from "../../core/json.ts";
import type { ActionResult, Means } from "../../core/steps/action.ts";
import type { Instant } from "../../core/time/units.ts";
import type { ActionOptions } from "../actions.ts";

export type ThreadOptions = Omit<ActionOptions, "now">;

/** An id alone aborts that attempt. */
export type Order = [id: number, type: string, input: Json, means?: Means] | [id: number];

export interface Orders {
  /** By the server's clock, which on PostgreSQL is the database's. */
  now: Instant;
  orders: Order[];
}

export type Report = [id: number, result: ActionResult];
