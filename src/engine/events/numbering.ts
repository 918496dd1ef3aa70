import type { Transaction } from "../../store/store.ts";
import type { Journal } from "../commit/journal.ts";
import { NOT_READ } from "../commit/obstacles.ts";

/**
 * Gives events their `seq`. Numbers are drawn anew with each read, after its locks. So the events of one key commit
 * in the order of their numbers, although events in general do not.
 */
export class Numbering {
  readonly #journal: Journal;
  #numbers: number[] = [];
  #next = 0;
  #lastUsed = 0;
  #wantedByTask = 0;
  #wanted = 0;
  #isWanted = false;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  expect(count: number): void {
    this.#wantedByTask += count;
    this.#isWanted = true;
  }

  take(): number {
    const seq = this.#peek();
    this.#next++;
    this.#journal.onUndo(() => this.#next--);
    return seq;
  }

  /** No event that has been accepted has a higher number, and every event that is yet to be numbered has. */
  last(): number {
    return this.#peek() - 1;
  }

  /** A task that waits behind another has not come far enough to ask, and is given one number on spec. */
  endAttempt(outcome: "ended" | "needs read" | "waits"): void {
    if (outcome !== "ended") this.#wanted += outcome === "waits" ? 1 : this.#wantedByTask;
    this.#wantedByTask = 0;
  }

  draw({ events }: Transaction): Promise<void> | undefined {
    const count = this.#isWanted ? this.#wanted + 1 : 0;
    this.#lastUsed = this.#numbers[this.#next - 1] ?? this.#lastUsed;
    [this.#numbers, this.#next, this.#wanted, this.#isWanted] = [[], 0, 0, false];
    if (count === 0) return undefined;
    return events.drawNumbers(count, this.#lastUsed).then((numbers) => {
      this.#numbers = numbers;
    });
  }

  #peek(): number {
    const seq = this.#numbers[this.#next];
    if (seq !== undefined) return seq;
    this.#isWanted = true;
    throw NOT_READ;
  }
}
