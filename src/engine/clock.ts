import type { Instant } from "../core/time/units.ts";

export interface Clock {
  now(): Instant;
  /** Gives a function that cancels the timer. */
  setTimer(ms: number, fire: () => void): () => void;
}

export const systemClock: Clock = {
  now: Date.now,
  setTimer(ms, fire) {
    const timer = setTimeout(fire, ms);
    return () => clearTimeout(timer);
  },
};

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.setTimer(ms, resolve));
}
