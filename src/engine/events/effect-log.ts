import type { Effect } from "../../store/events.ts";
import type { Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import type { Journal } from "../commit/journal.ts";
import type { Lookup } from "../commit/reader.ts";
import type { EventLog } from "./event-log.ts";

/** What events have done in one batch. */
export class EffectLog {
  readonly #journal: Journal;
  readonly #effects: Effect[] = [];
  readonly #rejections = new Map<string, Effect>();
  readonly #replayed = new Map<string, Pick<Effect, "seq" | "automationId">>();
  readonly #collected = new Map<string, true>();
  readonly #storedStarts: Lookup<Pick<Effect, "seq" | "automationId">, Effect["outcome"][]>;
  readonly #events: EventLog;

  constructor({ journal, reader, events }: Batch) {
    this.#journal = journal;
    this.#events = events;
    this.#storedStarts = reader.lookup(
      ({ seq, automationId }) => `${seq} ${automationId}`,
      (transaction, queries) => transaction.events.startOutcomes(queries),
    );
  }

  add(effect: Effect): void {
    this.#journal.push(this.#effects, effect);
    if (effect.outcome === "collected")
      this.#journal.set(this.#collected, `${effect.seq} ${effect.automationId}`, true);
  }

  /** Asks ahead for `isCollected` and `isSkipped`. */
  expect(seq: number, automationId: number): void {
    if (!this.#events.isNew(seq)) this.#storedStarts.want({ seq, automationId });
  }

  /** Whether a run of the automation has collected the event. The lane of its delivery must be locked. */
  isCollected(seq: number, automationId: number): boolean {
    if (this.#collected.size > 0 && this.#collected.has(`${seq} ${automationId}`)) return true;
    return !this.#events.isNew(seq) && this.#storedStarts.get({ seq, automationId }).includes("collected");
  }

  /** Whether `overlap: skip` has kept the event from starting a run of the automation, and it has started none since. */
  isSkipped(seq: number, automationId: number): boolean {
    const stored = this.#events.isNew(seq) ? [] : this.#storedStarts.get({ seq, automationId });
    const added = this.#effects.filter((effect) => effect.seq === seq && effect.automationId === automationId);
    const outcomes = [...stored, ...added.map(({ outcome }) => outcome)];
    return outcomes.includes("overlap") && !outcomes.includes("started") && !outcomes.includes("collected");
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
