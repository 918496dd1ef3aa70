import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { WatchWrites } from "../store/watches.ts";
import type { Slots } from "./slots.ts";

interface Window {
  automation: StoredAutomation;
  left: number;
  unsaved: number;
  /** When the oldest start leaves the window. */
  freesAt: Instant;
}

/** Tells, within one batch, how many more actions an automation may start. Starts are stored, so a restart resets no rate. */
export class Throttles {
  readonly #slots: Slots;
  readonly #watches: WatchWrites;
  readonly #now: Instant;
  readonly #windows = new Map<number, Window>();

  constructor(slots: Slots, watches: WatchWrites, now: Instant) {
    this.#slots = slots;
    this.#watches = watches;
    this.#now = now;
  }

  /** `inFlight` counts the automation's attempts on all nodes. */
  async allowance(automation: StoredAutomation, inFlight: () => Promise<number>): Promise<number> {
    const { id, throttle } = automation;
    const available = this.#slots.availableTo(id);
    if (throttle === null || available === 0) return available;
    const { concurrency, rate } = throttle;
    if (rate && !this.#windows.has(id)) {
      const { count, firstAt } = await this.#watches.actionsSince(id, this.#now - rate.perMs);
      this.#windows.set(id, {
        automation,
        left: rate.limit - count,
        unsaved: 0,
        freesAt: (firstAt ?? this.#now) + rate.perMs,
      });
    }
    const belowCap = concurrency === null ? available : concurrency - (await inFlight());
    return Math.max(0, Math.min(available, belowCap, this.#windows.get(id)?.left ?? available));
  }

  /** Only within an allowance. */
  take(automationId: number): void {
    this.#slots.take(automationId);
    const window = this.#windows.get(automationId);
    if (window === undefined) return;
    window.left--;
    window.unsaved++;
  }

  /** If it is the rate that allows no more: when it will again. */
  freesAt(automationId: number): Instant | undefined {
    const window = this.#windows.get(automationId);
    return window && window.left <= 0 ? window.freesAt : undefined;
  }

  async save(): Promise<void> {
    for (const window of this.#windows.values()) {
      if (window.unsaved > 0) await this.#watches.noteActions(window.automation, this.#now, window.unsaved);
      window.unsaved = 0;
    }
  }
}
