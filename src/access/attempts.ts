import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import { durationInWords } from "../core/time/duration.ts";
import { type Instant, MINUTE } from "../core/time/units.ts";
import type { Clock } from "../engine/clock.ts";

const WINDOW_MS = 15 * MINUTE;
/** Failures within a window. One address alone cannot lock a person out everywhere. */
const ALLOWED = { accountFromAddress: 10, address: 50, account: 100 };
const COUNTERS_KEPT = 50_000;

interface Counter {
  failures: number;
  endsAt: Instant;
}

export class TooManyAttempts extends Error {
  readonly waitMs: number;

  constructor(waitMs: number) {
    super(`Too many attempts have failed. Try again in ${durationInWords(Math.ceil(waitMs / MINUTE) * MINUTE)}.`);
    this.waitMs = waitMs;
  }
}

/** Limits guesses at passwords and links. */
export class Attempts {
  readonly #clock: Clock;
  readonly #counters = new LRUCache<string, Counter>({ max: COUNTERS_KEPT });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** An attempt counts as failed until it resolves, so that many at once cannot pass the limit. */
  async limit<Result>(address: string, email: string | undefined, attempt: () => Promise<Result>): Promise<Result> {
    const now = this.#clock.now();
    const limits = limitsOn(networkOf(address), email).map(([key, allowed]) => {
      const kept = this.#counters.get(key);
      return { key, allowed, counter: kept && kept.endsAt > now ? kept : { failures: 0, endsAt: now + WINDOW_MS } };
    });
    const waits = limits.map(({ allowed, counter }) => (counter.failures >= allowed ? counter.endsAt - now : 0));
    if (waits.some((ms) => ms > 0)) throw new TooManyAttempts(Math.max(...waits));

    for (const { key, counter } of limits) {
      counter.failures++;
      this.#counters.set(key, counter);
    }
    const result = await attempt();
    for (const { counter } of limits) counter.failures--;
    return result;
  }
}

function limitsOn(network: string, email: string | undefined): [key: string, allowed: number][] {
  if (email === undefined) return [[network, ALLOWED.address]];
  return [
    [network, ALLOWED.address],
    [`${email} ${network}`, ALLOWED.accountFromAddress],
    [email, ALLOWED.account],
  ];
}

/** One IPv6 subscriber has a whole /64 to choose addresses from. */
function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return "unknown";
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join(".");
}
