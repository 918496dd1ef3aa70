import { isAction, shown } from "../history.ts";
import { notAfterOf } from "./delays.ts";
import { demand } from "./demand.ts";
import { attemptsOf, movedTo } from "./timing.ts";
import { Window } from "./window.ts";

/** No attempt of the first action after a delay, or of any message, starts outside its window or past its `not_after`. */
export class QuietHours {
  #world;
  /** By run: the delay whose limits hold, whether an operator has overruled its window, and whether an action has followed. */
  #limits = new Map();

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, records }, transaction) {
    for (const change of records) {
      const { record, step, isFinished } = change;
      const check = (calendar) => this.#checkAction(run, change, transaction, calendar);
      if (isAction(step)) this.#world.history.checkWithCalendar(transaction, check);
      if (!isFinished || ["emit", "log", "call"].includes(step.type)) continue;
      const limits = this.#limits.get(run);
      if (isAction(step) && limits) limits[record.isPast ? "isPast" : "hasActed"] = true;
      else this.#limits.delete(run);
      if (step.type !== "delay" || record.status !== "succeeded") continue;
      const isOverruled = typeof record.movedFrom === "number" && !this.#windowOf(step)?.has(record.wakeAt);
      this.#limits.set(run, { delay: step, isOverruled, isPast: record.isPast });
    }
  }

  #windowOf({ window }, calendar = this.#world.history.calendar) {
    return window && new Window(window, calendar);
  }

  #checkAction(run, { record, earlier }, transaction, calendar) {
    const { now } = transaction;
    const where = `${run.id} at ${record.id}`;
    // A copy, which is kept only if the check passes.
    const limits = this.#limits.has(run) ? { ...this.#limits.get(run) } : undefined;
    if (limits === undefined || (limits.hasActed && record.type === "http")) {
      demand(!record.isPast && record.heldUntil === undefined, () => `${where} is kept back by no delay.`);
      return;
    }
    const window = this.#windowOf(limits.delay, calendar);
    const isMoved = record.movedFrom !== undefined && record.heldUntil === undefined;
    limits.isOverruled ||= isMoved && movedTo(run, transaction).some((at) => !window?.has(at));
    const opensAt = window && !limits.isOverruled ? window.firstFrom(now) : now;
    const isLate = !limits.isPast && opensAt >= notAfterOf(limits.delay, run);
    const isWantedLate = isLate && limits.delay.on_past === record.id;
    const isPast = isLate && !isWantedLate;
    const hasStarted = attemptsOf(record) > (earlier ? attemptsOf(earlier) : 0);
    const isHeld = record.heldUntil !== undefined && record.heldUntil !== earlier?.heldUntil;
    limits.isPast ||= isWantedLate && (hasStarted || isHeld);

    demand(!hasStarted || (opensAt === now && !isPast), () => `${where} started an attempt in its quiet hours.`);
    if (isHeld) {
      demand(record.heldUntil === opensAt && !isPast, () => `${where} is held until ${shown(record.heldUntil)}.`);
      this.#world.note("action held for a window");
    }
    if (record.isPast) {
      demand(isPast, () => `${where} was given up, but is not too late.`);
      this.#world.note("action past");
    }
    this.#limits.set(run, limits);
  }
}
