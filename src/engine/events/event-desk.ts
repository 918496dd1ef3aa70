import { Refusal } from "../../core/problem.ts";
import { quote } from "../../core/wording.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { Effect, EventReads, StoredEvent } from "../../store/events.ts";
import type { Ledger } from "../ledger.ts";
import { assertTakesRuns, existingAutomation } from "../refusals.ts";
import type { RunBatch } from "../run-batch.ts";
import { acceptEvent, type Receipt } from "./delivery.ts";
import type { Outgoing } from "./outbox.ts";
import { offerEvent } from "./starting.ts";

const REPLAYS_PER_COMMIT = 200;

export async function findEvent(events: EventReads, workspaceId: number, id: string): Promise<StoredEvent> {
  const event = await events.find(workspaceId, id);
  if (event) return event;
  throw new Refusal(
    "not_found",
    "event_not_found",
    `There is no event ${quote(id)}. Events are removed after the retention period.`,
  );
}

/** What callers and operators do with events. */
export class EventDesk {
  readonly #ledger: Ledger;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Stores all or none. */
  send(events: Outgoing[]): Promise<Receipt[]> {
    const accept = async (batch: RunBatch): Promise<Receipt[]> => {
      const receipts: Receipt[] = [];
      for (const event of events) receipts.push(await acceptEvent(batch, event));
      return receipts;
    };
    return this.#ledger.serve(accept, {}, events.length);
  }

  /** Offers an event again to the automations with its type. It cancels and wakes nothing, and starts no second run anywhere. */
  replay(workspaceId: number, id: string, only?: string): Promise<Effect[]> {
    return this.#ledger.serve(async (batch) => {
      const { events, listeners } = await batch.saved();
      const event = await findEvent(events, workspaceId, id);
      if (event.delivery)
        throw new Refusal("conflict", "still_delivering", "The event is still being delivered. Try again in a moment.");
      const named =
        only === undefined ? undefined : existingAutomation(await batch.automationNamed(workspaceId, only), only);
      const takers: StoredAutomation[] = [];
      for (const automationId of await listeners.automations(workspaceId, event.type)) {
        if ((named && named.id !== automationId) || (await events.hasStartedRun(event.seq, automationId))) continue;
        takers.push(await batch.automation(automationId));
      }
      const active = takers.filter(({ state }) => state === "active");
      if (takers[0] && active.length === 0) assertTakesRuns(takers[0]);
      if (active.length === 0) {
        throw new Refusal(
          "conflict",
          "nothing_to_replay",
          "Every automation with this type of event has had its run from it already.",
        );
      }
      const effects: Effect[] = [];
      for (const automation of active) effects.push(await replayTo(batch, automation, event));
      return effects;
    });
  }

  /** Replays, in order, what came while the automation was paused. Gives how often each outcome came. */
  async replayMissed(workspaceId: number, name: string): Promise<Map<string, number>> {
    const outcomes = new Map<string, number>();
    for (;;) {
      const effects = await this.#ledger.change(async (batch) => {
        const automation = existingAutomation(await batch.automationNamed(workspaceId, name), name);
        assertTakesRuns(automation);
        const replayed: Effect[] = [];
        for (const event of await (await batch.saved()).events.replayable(automation.id, REPLAYS_PER_COMMIT)) {
          replayed.push(await replayTo(batch, automation, event));
        }
        return replayed;
      });
      if (effects.length === 0) return outcomes;
      for (const { outcome } of effects) outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
    }
  }
}

async function replayTo(batch: RunBatch, automation: StoredAutomation, event: StoredEvent): Promise<Effect> {
  await batch.events.markReplayed(event.seq, automation.id);
  return offerEvent(batch, automation, event, true);
}
