import type { Json } from "../core/json.ts";

/** The few values that all nodes share, and that belong to no workspace. */
export type StateName = "scheduler" | "secret_key" | "moved_in";

export interface StateReads {
  get<Value extends Json>(name: StateName): Promise<Value | undefined>;
}

export interface StateWrites {
  set(name: StateName, value: Json): Promise<void>;
}
