import { type Instant, SECOND } from "../core/time/units.ts";
import { Locked } from "./commit/obstacles.ts";

export const LOCKED_RETRY_MS = 50;
const OTHER_RETRY_MS = SECOND;

/** How long to leave work alone that has met an obstacle. A lock is soon free. */
export function retryMsFor(obstacle: unknown): number {
  return obstacle instanceof Locked ? LOCKED_RETRY_MS : OTHER_RETRY_MS;
}

/** The automations that one loop of this node passes over for a moment, so that they hold up no others. */
export class Postponements {
  readonly #until = new Map<number, Instant>();

  idsAt(now: Instant): number[] {
    // The second case is a clock that was set back.
    for (const [id, until] of this.#until) if (until <= now || until > now + OTHER_RETRY_MS) this.#until.delete(id);
    return [...this.#until.keys()];
  }

  nextEnd(): Instant {
    let first = Infinity;
    for (const until of this.#until.values()) first = Math.min(first, until);
    return first;
  }

  add(automationId: number, obstacle: unknown, now: Instant): void {
    this.#until.set(automationId, Math.max(now + retryMsFor(obstacle), this.#until.get(automationId) ?? now));
  }

  /** Tells whether it was postponed. */
  end(automationId: number): boolean {
    return this.#until.delete(automationId);
  }
}
