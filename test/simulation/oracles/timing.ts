import { DAY } from "../../../src/core/time/units.ts";
import { msOf } from "../definitions.ts";
import { isAction, isActive, ordersFor, shown } from "../history.ts";
import { demand } from "./demand.ts";

/** A run expires at its deadline and starts nothing past it, and a failed action waits out its back-off. */
export class Timing {
  #world;

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state, records }, transaction) {
    const { now } = transaction;
    const { time_limit } = run.definition.settings;
    const deadline = (before?.acceptedAt ?? now) + (time_limit ? msOf(time_limit) : 30 * DAY);
    demand(state.deadline === deadline, () => `${run.id} has the deadline ${shown(state.deadline)}.`);
    if (state.status !== before?.status) {
      const isExpired = state.status === "expired";
      demand(isExpired === now >= deadline, () => `${run.id} became ${state.status}, with ${deadline - now} ms left.`);
      this.#world.note(`run ${state.status}`);
    }
    for (const change of records) {
      const { record, earlier } = change;
      const begins = !earlier || record.startedAt !== earlier.startedAt || attemptsOf(record) > attemptsOf(earlier);
      demand(!begins || now < deadline, () => `${run.id} started ${record.id} past its deadline.`);
      if (isAction(record)) this.#checkBackoff(run, change, transaction);
    }
  }

  #checkBackoff(run, { record, step, earlier }, transaction) {
    const { now } = transaction;
    const moves = movedTo(run, transaction);
    if (earlier?.wakeAt && isActive(run.state)) {
      const isHeldAnew = record.heldUntil !== undefined && record.heldUntil !== earlier.heldUntil;
      const hasWoken = record.wakeAt === null || isHeldAnew || attemptsOf(record) > attemptsOf(earlier);
      const isRight = hasWoken ? now >= Math.min(earlier.wakeAt, ...moves) : record.wakeAt === earlier.wakeAt;
      demand(isRight || moves.includes(record.wakeAt), () => `${run.id} did not keep its back-off at ${record.id}.`);
    } else if (record.status === "waiting" && record.heldUntil === undefined && !step.poll && moves.length === 0) {
      demand(record.wakeAt >= now + msOf(step.retry.backoff), () => `${run.id} backs off too briefly at ${record.id}.`);
    }
  }
}

export const attemptsOf = ({ attempts, attemptsDropped = 0 }) => attempts.length + attemptsDropped;

export function movedTo(run, transaction) {
  return ordersFor(run, "wake", transaction).map(({ at }) => Math.max(at ?? 0, transaction.now));
}
