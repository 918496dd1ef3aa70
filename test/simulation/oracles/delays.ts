import { msOf } from "../definitions.ts";
import { shown } from "../history.ts";
import { demand } from "./demand.ts";
import { movedTo } from "./timing.ts";
import { Window } from "./window.ts";

/** A wake time is right on entry and moves only by an operator. The run goes on no earlier, and inside its window. */
export class Delays {
  #world;

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, records }, transaction) {
    for (const change of records) {
      const { record } = change;
      const check = (calendar) => this.#checkDelay(run, change, transaction, calendar);
      if (record.type === "delay") this.#world.history.checkWithCalendar(transaction, check);
      else if (record.type === "wait" && record.input !== null) checkTimeout(run, change, transaction);
    }
  }

  #checkDelay(run, { record, step, earlier, isFinished }, transaction, calendar) {
    const { now } = transaction;
    const { scheduledAt } = run.state.trigger;
    const where = `${run.id} at ${record.id}`;
    const window = step.window && new Window(step.window, calendar);
    const notAfter = notAfterOf(step, run);
    const entry = earlier ? undefined : onEntry(step, window, scheduledAt, now);
    const expected = (earlier ?? entry).wakeAt;
    const moves = movedTo(run, transaction);
    if (record.wakeAt !== expected) {
      demand(moves.includes(record.wakeAt), () => `${where} wakes at ${shown(record.wakeAt)}, not ${shown(expected)}.`);
      this.#world.note("wake time moved");
    }
    if (record.heldUntil !== undefined && record.heldUntil !== earlier?.heldUntil) {
      demand(record.heldUntil === window?.firstFrom(now), () => `${where} is held until ${shown(record.heldUntil)}.`);
      this.#world.note("late wake held for its window");
    }
    if (!isFinished) return;

    // An operator who chooses a time outside the window means it.
    const isOverruled = typeof record.movedFrom === "number" && !window?.has(record.wakeAt);
    const earliest = entry && record.wakeAt === expected ? Math.max(now, expected) : now;
    const goesOnAt = window && !isOverruled ? window.firstFrom(earliest) : earliest;
    const isPast = entry?.isPast || goesOnAt >= notAfter;
    demand(isPast === (record.isPast ?? false), () => `${where} is ${isPast ? "" : "not "}past, but left otherwise.`);
    demand(now >= record.wakeAt || (entry && isPast), () => `${where} went on ${record.wakeAt - now} ms early.`);
    demand(isPast || goesOnAt === now, () => `${where} went on outside its window.`);
    if (isPast) this.#world.note("delay past");
  }
}

export function notAfterOf({ not_after }, { state }) {
  return not_after ? state.trigger.scheduledAt + msOf(/\d+ms/.exec(not_after)[0]) : Number.POSITIVE_INFINITY;
}

function onEntry(step, window, scheduledAt, now) {
  const time = step.until ? scheduledAt + msOf(step.offset) : now + msOf(step.for);
  const wanted = step.window?.move === "earlier" && time >= now ? window.lastMinuteBy(time) : time;
  const isPast = wanted < now && step.on_past !== undefined;
  return { isPast, wakeAt: window && !isPast ? window.firstFrom(Math.max(wanted, now)) : wanted };
}

function checkTimeout(run, { record, step, earlier, isFinished }, { now }) {
  const expected = earlier ? earlier.wakeAt : step.timeout ? now + msOf(step.timeout) : null;
  const where = `${run.id} at ${record.id}`;
  demand(record.wakeAt === expected, () => `${where} times out at ${shown(record.wakeAt)}, not ${shown(expected)}.`);
  const hasTimedOut = isFinished && record.output === null;
  demand(!hasTimedOut || (expected !== null && now >= expected), () => `${where} timed out early.`);
}
