import ipaddr from "ipaddr.js";
import { durationInWords } from "../core/time/duration.ts";
import { type Instant, MINUTE } from "../core/time/units.ts";
import type { AccessReads, Attempter } from "../store/access.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { AccessEnvironment } from "./environment.ts";

const WINDOW_MS = 15 * MINUTE;
/** Failures within a window. One address alone cannot lock a person out everywhere. */
const ALLOWED = { accountFromAddress: 10, address: 50, account: 100 };
const FAILURES_KEPT = 100_000;

export class TooManyAttempts extends Error {
  readonly waitMs: number;

  constructor(waitMs: number) {
    super(`Too many attempts have failed. Try again in ${durationInWords(Math.ceil(waitMs / MINUTE) * MINUTE)}.`);
    this.waitMs = waitMs;
  }
}

/** Limits failed attempts at passwords and links. They are counted in the store, so over all nodes and restarts. */
export class Attempts {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  /** An attempt counts as failed until it resolves, so that many at once cannot pass the limit. */
  async limit<Result>(address: string, email: string, attempt: () => Promise<Result>): Promise<Result> {
    const id = await this.countFailure(address, email);
    const result = await attempt();
    try {
      await this.#environment.store.write(({ access }) => access.failures.remove(id));
    } catch (error) {
      // What the attempt changed is stored, so the answer must say so.
      if (!(error instanceof StoreUnavailable)) throw error;
    }
    return result;
  }

  /** Gives the failure's id. Throws `TooManyAttempts` instead at a limit. */
  async countFailure(address: string, email: string | null): Promise<number> {
    const { store, clock } = this.#environment;
    const who = { network: networkOf(address), email };
    // Whoever keeps trying past a limit costs only reads, and keeps no write waiting.
    await assertBelowLimits(store.read.access, who, clock.now());
    return store.write(async ({ access }) => {
      const now = clock.now();
      await assertBelowLimits(access, who, now);
      return access.failures.add({ ...who, expiresAt: now + WINDOW_MS }, FAILURES_KEPT);
    });
  }
}

async function assertBelowLimits({ failures }: AccessReads, who: Attempter, now: Instant): Promise<void> {
  // A failure from far ahead was counted while the clock was wrong, and must not lock anyone out until then.
  const latestFirst = await failures.sharing(who, now, now + 2 * WINDOW_MS);
  const fromAddress = latestFirst.filter(({ network }) => network === who.network);
  const atAccount = latestFirst.filter(({ email }) => email !== null && email === who.email);
  const atAccountFromAddress = atAccount.filter(({ network }) => network === who.network);
  const blocking = [
    fromAddress[ALLOWED.address - 1],
    atAccount[ALLOWED.account - 1],
    atAccountFromAddress[ALLOWED.accountFromAddress - 1],
  ].filter((failure) => failure !== undefined);
  if (blocking.length > 0) throw new TooManyAttempts(Math.max(...blocking.map(({ expiresAt }) => expiresAt)) - now);
}

/** One IPv6 subscriber has a whole /64 to choose addresses from. Some proxies add the visitor's port. */
function networkOf(address: string): string {
  const bare = /^\[(.+)\]/.exec(address)?.[1] ?? /^([\d.]+):\d+$/.exec(address)?.[1] ?? address;
  if (!ipaddr.isValid(bare)) return "unknown";
  return ipaddr.process(bare).toByteArray().slice(0, 8).join(".");
}
