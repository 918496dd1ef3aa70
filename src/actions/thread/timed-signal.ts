import { setTimeout as sleep } from "node:timers/promises";
import type { ByteBudget, Reservation } from "../../core/byte-budget.ts";
import { type MemoryUse, Signal } from "../../core/steps/signal.ts";
import { PORTION_CHARACTERS } from "./messages.ts";

export type Budgets = Record<MemoryUse, ByteBudget>;

/** Long enough for several turns of the event loop, which a request on a new connection needs. */
const PAUSE_MS = 2;

let lastTurn: Promise<void> = Promise.resolve();
let bytesSincePause = 0;

/** Answers are parsed a portion at a time, with a pause between two portions in which other attempts get on. */
async function inTurn(granted: Promise<void> | undefined, bytes: number): Promise<void> {
  await granted;
  bytesSincePause += bytes;
  if (bytesSincePause >= PORTION_CHARACTERS) {
    bytesSincePause = 0;
    lastTurn = lastTurn.then(() => sleep(PAUSE_MS));
  }
  return lastTurn;
}

/**
 * An attempt's signal on the thread of actions, which aborts at the timeout. After a wait for memory the timeout
 * starts again, since a connection that was held back can be slow to get going.
 */
export class TimedSignal extends Signal {
  readonly #budgets: Budgets;
  readonly #automationId: number | undefined;
  readonly #allowedMs: number | undefined;
  readonly #reservations: Partial<Record<MemoryUse, Reservation | undefined>> = {};
  #timer: NodeJS.Timeout | undefined;
  #hasEnded = false;

  constructor(budgets: Budgets, automationId: number | undefined, timeoutMs: number | undefined) {
    super();
    this.#budgets = budgets;
    this.#automationId = automationId;
    this.#allowedMs = timeoutMs;
    this.#runTimer();
  }

  /** Whether the attempt has room that stays taken until `release`. */
  get holdsResult(): boolean {
    return this.#reservations.result !== undefined;
  }

  override reserve(use: MemoryUse, bytes: number): Promise<void> | undefined {
    // The answer before a redirect is gone. To wait for room while holding its room could deadlock.
    this.#reservations[use]?.release();
    const reservation = this.#budgets[use].reserve(this.#automationId, bytes);
    this.#reservations[use] = reservation;
    const granted = reservation && use === "result" ? inTurn(reservation.granted, bytes) : reservation?.granted;
    if (granted === undefined) return undefined;
    this.#stopTimer();
    return granted.then(() => this.#runTimer());
  }

  /** For when the attempt has its result. */
  end(): void {
    this.#hasEnded = true;
    this.#stopTimer();
    this.#reservations.reading?.release();
  }

  override release(): void {
    this.end();
    this.#reservations.result?.release();
  }

  #runTimer(): void {
    const allowedMs = this.#allowedMs;
    if (allowedMs === undefined || this.#hasEnded || this.#timer !== undefined) return;
    const abortUnlessStopped = (): void => {
      if (this.#timer === timer) this.abort(allowedMs);
    };
    // After a stall, timers fire before sockets are read. An answer that has come meanwhile is read first.
    const timer = setTimeout(() => setImmediate(abortUnlessStopped), allowedMs);
    this.#timer = timer;
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
