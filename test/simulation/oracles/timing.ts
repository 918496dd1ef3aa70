import { DAY } from "../../../src/core/time/units.ts";
import { msOf } from "../definitions.ts";
import { isActive, ordersFor, shown } from "../history.ts";
import { demand } from "./demand.ts";

/** Nothing happens early, only an operator moves a wake time, and nothing starts past the deadline. */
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
      if (record.type === "http") this.#checkBackoff(run, change, transaction);
      else if (record.input !== null && ["delay", "wait"].includes(record.type))
        this.#checkWake(run, change, transaction);
    }
  }

  #checkWake(run, { record, step, earlier, isFinished }, transaction) {
    const { now } = transaction;
    const expected = earlier ? earlier.wakeAt : wakeTimeOf(step, run.state, now);
    if (record.wakeAt !== expected) {
      demand(
        movedTo(run, transaction).includes(record.wakeAt),
        () => `${run.id} wakes from ${record.id} at ${shown(record.wakeAt)}, not at ${shown(expected)}.`,
      );
      this.#world.note("wake time moved");
    }
    const endsByTime = isFinished && (step.type === "delay" || record.output === null);
    demand(!endsByTime || now >= record.wakeAt, () => `${run.id} left ${record.id} ${record.wakeAt - now} ms early.`);
  }

  #checkBackoff(run, { record, step, earlier }, transaction) {
    const { now } = transaction;
    const moves = movedTo(run, transaction);
    if (earlier?.wakeAt && isActive(run.state)) {
      const hasWoken = record.wakeAt === null || attemptsOf(record) > attemptsOf(earlier);
      const isRight = hasWoken ? now >= Math.min(earlier.wakeAt, ...moves) : record.wakeAt === earlier.wakeAt;
      demand(isRight || moves.includes(record.wakeAt), () => `${run.id} did not keep its back-off at ${record.id}.`);
    } else if (record.status === "waiting" && !step.poll && moves.length === 0) {
      demand(record.wakeAt >= now + msOf(step.retry.backoff), () => `${run.id} backs off too briefly at ${record.id}.`);
    }
  }
}

export const attemptsOf = ({ attempts, attemptsDropped = 0 }) => attempts.length + attemptsDropped;

function wakeTimeOf(step, { trigger }, now) {
  if (step.until) return trigger.scheduledAt + msOf(step.offset);
  const duration = step.for ?? step.timeout;
  return duration === undefined ? null : now + msOf(duration);
}

function movedTo(run, transaction) {
  return ordersFor(run, "wake", transaction).map(({ at }) => Math.max(at ?? 0, transaction.now));
}
