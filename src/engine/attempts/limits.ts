import type { Throttle } from "../../core/automation/settings.ts";
import type { ConnectionSettings } from "../../core/resources/connection.ts";
import { concurrencyOf, connectionId } from "../../core/resources/connection.ts";
import { SLACK_MS } from "../../core/schedule/keyed-plan.ts";
import type { Instant } from "../../core/time/units.ts";
import { DAY } from "../../core/time/units.ts";
import type { Queue } from "../../store/queues.ts";
import { connectionOf } from "../../store/queues.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads, Transaction } from "../../store/store.ts";
import type { Rated, RateWindow, UnqueuedRequest } from "../../store/watches.ts";
import type { Batch } from "../commit/batch.ts";
import { partLock } from "../commit/locks.ts";
import { statusOfConnection } from "../connections/grant.ts";
import type { Claim } from "./claim.ts";
import type { Limit } from "./queue-turns.ts";
import type { Slots } from "./slots.ts";

/** A mistaken Retry-After must not stop a connection for longer. */
const LONGEST_HOLD_MS = DAY;

export interface Allowance {
  count: number;
  /** If the count is zero: what has reached its limit, and when that allows more, if it is a matter of time. */
  limit?: Limit;
  freesAt?: Instant | undefined;
}

/** An automation or a connection that has a `concurrency` or a `rate`. */
interface Throttled extends Throttle, Rated {
  lock: string;
  covers(run: StoredRun): boolean;
  countInFlight(reads: Reads, now: Instant): Promise<number>;
}

type Through = Pick<Queue, "workspaceId" | "connection">;

interface Usage {
  inFlight: number;
  window: RateWindow | undefined;
}

interface Standing {
  /** Undefined for a connection that is missing. It has no limit, so that its attempts fail at once and say so. */
  settings: ConnectionSettings | undefined;
  /** For ever while it waits to be connected. */
  heldUntil: Instant;
}

/**
 * Tells, within one batch, how many more attempts may start: by the node's slots, and by `concurrency` and `rate`
 * over all nodes. A limit is locked only where one is set.
 */
export class Limits {
  readonly claims: Claim[] = [];
  readonly slots: Slots;
  readonly #batch: Batch;
  /** Starts are stored, so a restart resets none. */
  readonly #rates = new Map<Limit, { window: RateWindow; throttled: Throttled }>();
  /** By connection. */
  readonly #holds = new Map<string, Instant>();
  readonly #unqueued: UnqueuedRequest[] = [];

  constructor(batch: Batch, slots: Slots) {
    this.#batch = batch;
    this.slots = slots;
  }

  allowance(queue: Queue): Allowance {
    const free = this.slots.availableTo(queue.automationId);
    if (free === 0) return { count: 0 };
    const { throttle } = this.#batch.catalog.ownerOf(queue) ?? {};
    const all = throttle ? [throttledAutomation(queue, throttle)] : [];
    if (queue.connection !== "") {
      const id = connectionId(queue.workspaceId, queue.connection);
      const { settings, heldUntil } = this.#standingOf(queue);
      const freesAt = Math.max(heldUntil, this.#holds.get(id) ?? 0);
      if (freesAt > this.#batch.now) return { count: 0, limit: id, freesAt };
      if (settings) all.unshift(...throttledConnection(queue, settings));
    }
    return this.#leastOf(all, free);
  }

  /** Counts a request toward its connection's limits, if they have room. It takes no slot, and ends with `endUnqueued`. */
  admitUnqueued(request: UnqueuedRequest): Allowance {
    const { journal, now } = this.#batch;
    const { settings, heldUntil } = this.#standingOf(request);
    // One that is not connected sends nothing, and its attempt says why.
    if (settings === undefined || heldUntil === Infinity) return { count: 1 };
    if (heldUntil > now) return { count: 0, freesAt: heldUntil };
    const allowance = this.#leastOf(throttledConnection(request, settings), 1);
    if (allowance.count > 0) journal.push(this.#unqueued, request);
    return allowance;
  }

  #leastOf(all: Throttled[], free: number): Allowance {
    if (all.length === 0) return { count: free };

    const { locks, reader } = this.#batch;
    for (const each of all) {
      locks.want(each.lock);
      reader.want(...this.#usageQuery(each));
    }
    locks.hold(all.map(({ lock }) => lock));
    const allowances = all.map((each) => this.#allowanceOf(each, free));
    return allowances.reduce((least, each) => (each.count < least.count ? each : least));
  }

  settingsOf(queue: Queue): ConnectionSettings | undefined {
    return this.#standingOf(queue).settings;
  }

  /** A connection whose server has sent Retry-After starts no attempt before then. */
  holdBack({ workspaceId, connection }: Through, ms: number): void {
    const { journal, now } = this.#batch;
    const id = connectionId(workspaceId, connection);
    journal.set(this.#holds, id, Math.max(this.#holds.get(id) ?? 0, now + Math.min(ms, LONGEST_HOLD_MS)));
  }

  /** Only within an allowance. */
  take(claim: Claim): void {
    const { journal } = this.#batch;
    this.slots.take(claim.automationId);
    journal.onUndo(() => this.slots.release(claim.automationId));
    journal.push(this.claims, claim);
  }

  /** For a batch that has failed. */
  releaseSlots(): void {
    for (const { automationId } of this.claims.splice(0)) this.slots.release(automationId);
  }

  async write({ watches }: Transaction): Promise<void> {
    const at = this.#batch.now;
    const starts = [...this.#rates.values()].map(({ window, throttled }) => ({
      window,
      at,
      count: this.#claimsOf(throttled),
    }));
    await watches.noteActions(starts.filter(({ count }) => count > 0));
    for (const request of this.#unqueued) await watches.beginUnqueued(request);
    // Batches on other nodes write the same rows, and in one order they cannot deadlock.
    for (const id of [...this.#holds.keys()].sort())
      await watches.hold(id, at, this.#holds.get(id) as Instant, at + SLACK_MS);
  }

  #allowanceOf(throttled: Throttled, free: number): Allowance {
    const { id: limit, concurrency, rate } = throttled;
    const { inFlight, window } = this.#batch.reader.get(...this.#usageQuery(throttled));
    const belowCap =
      concurrency === null
        ? free
        : concurrency - inFlight - this.#leasesGained(throttled) - this.#unqueuedThrough(limit);
    if (window) this.#rates.set(limit, { window, throttled });
    const inRate = rate && window ? rate.limit - window.count - this.#claimsOf(throttled) : free;
    const freesAt = rate && inRate <= 0 ? (window?.firstAt ?? this.#batch.now) + rate.perMs : undefined;
    return { count: Math.max(0, Math.min(free, belowCap, inRate)), limit, freesAt };
  }

  /** As stored, on all nodes. */
  #usageQuery(throttled: Throttled): [string, (reads: Reads) => Promise<Usage>] {
    const { now } = this.#batch;
    const { id, concurrency, rate } = throttled;
    const read = async (reads: Reads): Promise<Usage> => {
      const [inFlight, window] = await Promise.all([
        concurrency === null ? 0 : throttled.countInFlight(reads, now),
        rate ? reads.watches.actionsSince(throttled, now - rate.perMs, now + SLACK_MS) : undefined,
      ]);
      return { inFlight, window };
    };
    return [`usage ${id}`, read];
  }

  #standingOf({ workspaceId, connection: name }: Through): Standing {
    const { reader, now } = this.#batch;
    const id = connectionId(workspaceId, name);
    return reader.get(`connection ${id}`, async ({ resources, watches }) => {
      const [stored, grant, heldUntil = 0] = await Promise.all([
        resources.find(workspaceId, "connection", name),
        resources.find(workspaceId, "grant", name),
        watches.heldUntil(id, now + SLACK_MS),
      ]);
      const isReady = stored === undefined || statusOfConnection(stored, grant) === "ready";
      return { settings: stored?.plain as ConnectionSettings, heldUntil: isReady ? heldUntil : Infinity };
    });
  }

  #claimsOf({ id, covers }: Throttled): number {
    return this.claims.filter(({ run }) => covers(run)).length + this.#unqueuedThrough(id);
  }

  #unqueuedThrough(id: Limit): number {
    return this.#unqueued.filter(({ workspaceId, connection }) => connectionId(workspaceId, connection) === id).length;
  }

  /** How many more of its runs hold a lease than in the store. */
  #leasesGained({ covers }: Throttled): number {
    const holds = (run: StoredRun | undefined): number => Number(run?.leaseUntil != null && covers(run));
    let gained = 0;
    for (const { stored, run } of this.#batch.runs.changes.values()) gained += holds(run) - holds(stored);
    return gained;
  }
}

function throttledAutomation({ workspaceId, automationId: id }: Queue, throttle: Throttle): Throttled {
  return {
    ...throttle,
    workspaceId,
    id,
    lock: partLock(id, "limits"),
    covers: (run) => run.automationId === id,
    countInFlight: ({ runs }) => runs.countInFlight(id),
  };
}

function throttledConnection({ workspaceId, connection }: Through, settings: ConnectionSettings): Throttled[] {
  const [concurrency, rate] = [concurrencyOf(settings), settings.rate ?? null];
  if (concurrency === null && rate === null) return [];
  const id = connectionId(workspaceId, connection);
  const covers = (run: StoredRun): boolean => run.workspaceId === workspaceId && connectionOf(run) === connection;
  const countInFlight: Throttled["countInFlight"] = ({ queues }, now) =>
    queues.countInFlight(workspaceId, connection, now);
  return [{ concurrency, rate, workspaceId, id, lock: `connection ${id}`, covers, countInFlight }];
}
