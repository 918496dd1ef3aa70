import type { Instant } from "../../core/time/units.ts";
import type { DueCursor } from "../../store/runs.ts";

const START: DueCursor = { dueAt: Number.MIN_SAFE_INTEGER, seq: 0 };

/** One automation's way through its due runs. The cursor passes over those that cannot move. */
export interface DueTurn {
  automationId: number;
  after: DueCursor;
  /** Set as it begins, so that it comes to an end and the runs that it has passed over get another chance. */
  until: Instant | undefined;
  /** More were found due after it had begun. */
  goesAgain: boolean;
  /** What one of its runs took last time. */
  msPerRun: number;
}

/** The automations that have due runs, in the order of their turns. One that has had none yet goes first. */
export class DueTurns {
  readonly #waiting = new Map<number, DueTurn>();
  readonly #served = new Map<number, DueTurn>();

  get size(): number {
    return this.#waiting.size + this.#served.size;
  }

  add(automationId: number): void {
    const turn = this.#waiting.get(automationId) ?? this.#served.get(automationId);
    if (turn === undefined) this.#waiting.set(automationId, newTurn(automationId));
    else turn.goesAgain = turn.until !== undefined;
  }

  /** Some places are kept for those that have had a turn, so that a stream of others cannot shut them out. */
  next(limit: number): DueTurn[] {
    const waiting = firstOf(this.#waiting, limit - Math.min(this.#served.size, limit / 4));
    return [...waiting, ...firstOf(this.#served, limit - waiting.length)];
  }

  /** Sends the automation to the back. Without a cursor, it has come to the end. */
  end(turn: DueTurn, after: DueCursor | undefined): void {
    const { automationId } = turn;
    this.#waiting.delete(automationId);
    this.#served.delete(automationId);
    if (after) this.#served.set(automationId, Object.assign(turn, { after }));
    else if (turn.goesAgain) this.#served.set(automationId, newTurn(automationId, turn.msPerRun));
  }
}

function newTurn(automationId: number, msPerRun = 0): DueTurn {
  return { automationId, after: START, until: undefined, goesAgain: false, msPerRun };
}

function firstOf(turns: Map<number, DueTurn>, limit: number): DueTurn[] {
  const first: DueTurn[] = [];
  for (const turn of turns.values()) {
    if (first.length >= limit) break;
    first.push(turn);
  }
  return first;
}
