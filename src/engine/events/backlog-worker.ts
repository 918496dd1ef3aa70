import { Unreadable } from "../../core/problem.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { Lane } from "../../store/deliveries.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { Locked, NOT_READ } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { Postponements } from "../postponements.ts";
import { deliverLane } from "./delivery.ts";

const AUTOMATIONS_PER_PASS = 16;
const DELIVERIES_PER_PASS = 128;
const KEYS_PER_ROUND = 1024;

/** The keys of one automation that have had their turn, so that those behind them get theirs. */
interface Round {
  keys: string[];
  hasDelivered: boolean;
}

/** Delivers the stored backlog: to each automation in turn, and within one to each key in turn, the oldest first. */
export class BacklogWorker implements LoopTask {
  readonly name = "delivery of events";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #postponed = new Postponements();
  readonly #rounds = new Map<number, Round>();
  #lastId = 0;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const ids = this.#nextAutomations(await store.read.deliveries.automations(), clock.now());
    if (ids.length === 0) return this.#postponed.nextEnd();
    const limit = Math.ceil(DELIVERIES_PER_PASS / ids.length);
    const queries = ids.map((automationId) => ({ automationId, except: this.#roundOf(automationId).keys, limit }));
    const found = await store.read.deliveries.oldestLanes(queries);
    for (const [index, id] of ids.entries()) if (found[index]?.length === 0) this.#endRound(id, clock.now());
    const lanes = found.flat();
    if (lanes.length === 0) return clock.now();
    const turns = await this.#writer.change("backlog", (batch) =>
      lanes.map((lane) => batch.spawn(() => deliverLane(batch, lane))),
    );
    for (const [index, turn] of turns.entries()) this.#noteTurn(lanes[index] as Lane, turn, clock.now());
    return clock.now();
  }

  #nextAutomations(all: number[], now: Instant): number[] {
    const [known, postponed] = [new Set(all), new Set(this.#postponed.idsAt(now))];
    for (const id of this.#rounds.keys()) if (!known.has(id)) this.#rounds.delete(id);
    const open = all.filter((id) => !postponed.has(id));
    const inTurn = [...open.filter((id) => id > this.#lastId), ...open.filter((id) => id <= this.#lastId)];
    return inTurn.slice(0, AUTOMATIONS_PER_PASS);
  }

  #noteTurn({ automationId, key }: Lane, turn: Task<Task[]>, now: Instant): void {
    const deliveries = turn.isDone ? (turn.result as Task[]) : [turn];
    const hasDelivered = deliveries.some(({ isDone }) => isDone);
    // The batch ran out of time before it.
    if (!hasDelivered && deliveries[0]?.error === NOT_READ) return;
    const round = this.#roundOf(automationId);
    this.#lastId = automationId;
    round.keys.push(key);
    round.hasDelivered ||= hasDelivered;
    const unreadable = deliveries.find(({ error }) => error instanceof Unreadable);
    if (unreadable) this.#postponed.add(automationId, unreadable.error, now);
    if (round.keys.length >= KEYS_PER_ROUND) this.#endRound(automationId, now);
  }

  #roundOf(automationId: number): Round {
    const round = this.#rounds.get(automationId) ?? { keys: [], hasDelivered: false };
    this.#rounds.set(automationId, round);
    return round;
  }

  /** If nothing got done, another node is at work on the same keys. */
  #endRound(automationId: number, now: Instant): void {
    const { keys, hasDelivered } = this.#roundOf(automationId);
    if (keys.length > 0 && !hasDelivered) this.#postponed.add(automationId, new Locked(), now);
    this.#rounds.delete(automationId);
  }
}
