import { randomUUID } from "node:crypto";
import type { BelfryClient, BodyOf } from "../client/client.ts";
import { BelfryError } from "./error.ts";
import { asSent } from "./input.ts";
import type { Backfills, Schedules } from "./schedules.ts";
import type { Backfill } from "./shapes.ts";

/** Makes a request, with the client's retries. */
export type Caller = <Answer>(
  request: (client: BelfryClient) => Promise<Answer>,
  signal: AbortSignal | undefined,
) => Promise<Answer>;

export const PAGE_SIZE = 200;

export async function* itemsOf<Item>(
  call: Caller,
  list: (client: BelfryClient, cursor: string | undefined) => Promise<{ data: Item[]; next_cursor: string | null }>,
  signal: AbortSignal | undefined,
): AsyncGenerator<Item, void, undefined> {
  let cursor: string | undefined;
  do {
    const page = await call((client) => list(client, cursor), signal);
    yield* page.data;
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
}

export function schedulesBy(call: Caller): Schedules {
  return {
    set: async (name, key, fields = {}, { signal } = {}) => {
      const body = asSent(fields) as BodyOf<"setSchedule">;
      return call((client) => client.setSchedule(name, key, body), signal);
    },
    setMany: async (name, schedules, { signal } = {}) => {
      const body = asSent(schedules) as BodyOf<"setSchedules">;
      return (await call((client) => client.setSchedules(name, body), signal)).data;
    },
    get: (name, key, { signal } = {}) => call((client) => client.getSchedule(name, key), signal),
    list: (name, { search } = {}, { signal } = {}) =>
      itemsOf(call, (client, cursor) => client.listSchedules(name, { search, limit: PAGE_SIZE, cursor }), signal),
    pause: (name, key, { signal } = {}) => call((client) => client.pauseSchedule(name, key), signal),
    resume: (name, key, { signal } = {}) => call((client) => client.resumeSchedule(name, key), signal),
    // An earlier try of this call may have deleted it.
    delete: (name, key, { signal } = {}) =>
      call((client) => client.deleteSchedule(name, key), signal).catch((error: unknown) => {
        if (!(error instanceof BelfryError && error.code === "schedule_not_found")) throw error;
      }),
  };
}

export function backfillsBy(call: Caller): Backfills {
  return {
    plan: async (name, request, { signal } = {}) => {
      const answer = await call((client) => client.startBackfill(name, { ...asSent(request), dry_run: true }), signal);
      return "occurrences" in answer ? answer.occurrences : [];
    },
    start: async (name, request, { signal } = {}) => {
      const [body, idempotencyKey] = [asSent(request), randomUUID()];
      return (await call((client) => client.startBackfill(name, body, { idempotencyKey }), signal)) as Backfill;
    },
    get: (name, id, { signal } = {}) => call((client) => client.getBackfill(name, id), signal),
    stop: (name, id, { signal } = {}) => call((client) => client.stopBackfill(name, id), signal),
  };
}
