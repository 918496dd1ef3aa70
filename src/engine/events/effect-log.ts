import type { Effect } from "../../store/events.ts";
import type { Transaction } from "../../store/store.ts";
import type { Journal } from "../commit/journal.ts";

/** What events have done in one batch. */
export class EffectLog {
  readonly #journal: Journal;
  readonly #effects: Effect[] = [];
  readonly #rejections = new Map<string, Effect>();
  readonly #replayed = new Map<string, Pick<Effect, "seq" | "automationId">>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  add(effect: Effect): void {
    this.#journal.push(this.#effects, effect);
  }

  /** Any number of runs can reject any number of events, so one entry counts all of an automation's that give one reason. */
  addRejection(effect: Effect): void {
    const id = `${effect.seq} ${effect.automationId} ${effect.outcome}`;
    const first = this.#rejections.get(id);
    this.#journal.set(this.#rejections, id, first ? { ...first, count: first.count + 1 } : effect);
  }

  markReplayed(seq: number, automationId: number): void {
    this.#journal.set(this.#replayed, `${seq} ${automationId}`, { seq, automationId });
  }

  /** Whether the event has been offered to the automation's trigger in this batch. */
  isReplayed(seq: number, automationId: number): boolean {
    return this.#replayed.has(`${seq} ${automationId}`);
  }

  async write({ events }: Transaction): Promise<void> {
    await events.markReplayed([...this.#replayed.values()]);
    await events.addEffects(this.#effects, [...this.#rejections.values()]);
  }
}
