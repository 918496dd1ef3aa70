import { OWN_EVENTS } from "../../core/event/event.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { Environment } from "../environment.ts";
import type { Ledger } from "../ledger.ts";
import type { Duty } from "../loop.ts";
import { ownEvent } from "./outbox.ts";

const AUTOMATIONS_PER_PASS = 200;

/** Reports automations whose expected success has not come. */
export class Watchdog implements Duty {
  readonly name = "watchdog";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;

  constructor(environment: Environment, ledger: Ledger) {
    this.#environment = environment;
    this.#ledger = ledger;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    // A success at the very instant is in time.
    const lastInTime = await store.read.watches.nextOverdueAt();
    if (lastInTime === null || lastInTime >= clock.now()) return lastInTime && lastInTime + 1;
    await this.#ledger.change(async (batch) => {
      const { watches } = await batch.saved();
      for (const { automationId, since, everyMs } of await watches.takeOverdue(batch.now - 1, AUTOMATIONS_PER_PASS)) {
        const data = { since: formatInstant(since), expected_every: formatDuration(everyMs) };
        batch.outbox.push(ownEvent(OWN_EVENTS.overdue, await batch.automation(automationId), data));
      }
    });
    return lastInTime;
  }
}
