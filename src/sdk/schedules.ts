import type { CallOptions } from "./belfry.ts";
import type { Backfill, Schedule, ScheduleFields } from "./shapes.ts";

export interface BackfillRequest {
  from: string | Date;
  /** The end of the period, which it leaves out. */
  to: string | Date;
  /** Which schedule of a keyed automation. */
  key?: string | undefined;
  /** How many of its runs may be active. Default: 1. */
  concurrency?: number | undefined;
  /** Needed for a period that is older than the retention. */
  force?: boolean | undefined;
}

/** The schedules of a keyed automation's keys. */
export interface Schedules {
  /** Replaces the key's whole schedule, and keeps its pause. A field that is left out is the trigger's. */
  set(automation: string, key: string, fields?: ScheduleFields, options?: CallOptions): Promise<Schedule>;
  /** Up to 1,000, all or none. */
  setMany(
    automation: string,
    schedules: readonly (ScheduleFields & { key: string })[],
    options?: CallOptions,
  ): Promise<Schedule[]>;
  get(automation: string, key: string, options?: CallOptions): Promise<Schedule>;
  /** In the order of their keys. `search` is the start of a key. */
  list(
    automation: string,
    filter?: { search?: string | undefined },
    options?: CallOptions,
  ): AsyncGenerator<Schedule, void, undefined>;
  pause(automation: string, key: string, options?: CallOptions): Promise<Schedule>;
  resume(automation: string, key: string, options?: CallOptions): Promise<Schedule>;
  /** It also resolves if the key has none. */
  delete(automation: string, key: string, options?: CallOptions): Promise<void>;
}

export interface Backfills {
  /** The occurrences that `start` would give a run. */
  plan(automation: string, request: BackfillRequest, options?: CallOptions): Promise<{ at: string }[]>;
  start(automation: string, request: BackfillRequest, options?: CallOptions): Promise<Backfill>;
  get(automation: string, id: string, options?: CallOptions): Promise<Backfill>;
  stop(automation: string, id: string, options?: CallOptions): Promise<Backfill>;
}
