import { isDeepStrictEqual } from "node:util";
import { isActive, ordersFor } from "../history.ts";
import { activeChildren, hasFailed, outcomeOf } from "./call-items.ts";
import { demand } from "./demand.ts";
import { attemptsOf } from "./timing.ts";

/** The part of the oracle of calls that judges what happens to each item. */
export class Children {
  #world;

  constructor(world) {
    this.#world = world;
  }

  changed(call, { run, read, before, state, records }, transaction) {
    const item = call.items[state.trigger.parent.index];
    // A retry may fail again at once. Any other change leaves a run the very error that was read.
    const isRetry = before && !isActive(before) && (state.status !== before.status || state.error !== read.error);
    if (before === undefined) this.#checkStart(call, item, run, transaction);
    else if (isRetry) this.#checkRetry(call, item, run, transaction);

    const { cancelledBy } = state.progress;
    if (cancelledBy?.reason === "parent" && before?.status !== "cancelled") {
      const wasGivenUp = call.stop !== undefined || call.retriedIn >= transaction.began;
      demand(
        wasGivenUp && cancelledBy.id === call.run.id,
        () => `${run.id} was stopped, but ${call.name} has not given up.`,
      );
      this.#world.note("child stopped");
    }
    const hasSent = records.some(({ record, earlier }) => attemptsOf(record) > (earlier ? attemptsOf(earlier) : 0));
    // A transaction that was open when the parent gave up counts as before that.
    const isAfterStop = call.stop?.number < transaction.began || call.stop?.number === transaction.number;
    demand(
      !(hasSent && isAfterStop && mustStop(call, run)),
      () => `${run.id} began an attempt after ${call.name} gave up.`,
    );

    const hasMoved = isRetry || before?.status !== state.status;
    if (item.child === run && hasMoved) become(item, outcomeOf(run), transaction);
  }

  /** The worker says what has come of an item's turn. Where that is no start or retry of a child, it needs a reason. */
  decided(call, { index, childId, outcome }, transaction) {
    const item = call.items[index];
    const { status, reason } = outcome;
    const automation = childId ? item.child.automation : this.#world.history.automationNamed(call.step.automation);
    const overlap = automation?.definition?.settings.overlap;
    const hasRival = () => this.#hasRival(automation, item, transaction);
    const refuseUnless = (isRight) =>
      demand(isRight, () => `Item ${index} of ${call.name} is ${status} (${reason}) for no reason.`);
    if (childId === null) {
      this.#takeTurn(call, item, transaction);
      const isRight = {
        "cancelled stopped": () => call.stop !== undefined,
        "failed paused": () => automation?.state === "paused",
        "failed retired": () => automation?.state === "retired",
        "failed deleted": () => automation === undefined,
        "skipped overlap": () => overlap === "skip" && hasRival(),
      }[`${status} ${reason}`];
      refuseUnless(isRight?.());
      item.child = undefined;
      this.#world.note(`item without a child: ${reason}`);
    } else if (item.movedIn >= transaction.began && isDeepStrictEqual(outcome, item.outcome)) return;
    else if (status === "skipped") {
      const isCancelling = ({ type, key }) =>
        type === item.child.definition.settings.cancel_on?.[0].event && key === item.key;
      // A queue makes a run wait, and drops none.
      if (reason === "overlap") refuseUnless(["skip", "replace"].includes(overlap) && hasRival());
      else refuseUnless(reason === "cancelled_by_event" && [...this.#world.history.events.values()].some(isCancelling));
      this.#world.note("retry of a child skipped");
    } else {
      const isRefused = automation.state === "deleted" || (overlap === "queue" && hasRival());
      refuseUnless(isRefused && isDeepStrictEqual(outcome, item.outcome));
    }
    become(item, { key: item.key, status, result: null, ...(reason && { reason }) }, transaction);
  }

  #checkStart(call, item, run, transaction) {
    const { automation, key, trigger } = run.state;
    const isAsWritten =
      automation === call.step.automation && key === item.key && isDeepStrictEqual(trigger.data, item.data);
    demand(isAsWritten, () => `${run.id} is not what ${call.name} has for its item.`);
    demand(call.stop === undefined, () => `${run.id} began after ${call.name} gave up.`);
    if (item.child) this.#world.note("child started anew");
    if (call.run.state.trigger.parent) this.#world.note("child of a child");
    this.#takeTurn(call, item, transaction);
    item.child = run;
    this.#checkRoom(call, run);
  }

  /** For a turn that leaves the item without its earlier child, if it had one. */
  #takeTurn(call, item, { now }) {
    const index = call.items.indexOf(item);
    const name = `Item ${index} of ${call.name}`;
    demand(index === 0 || call.items[index - 1].outcome, () => `${name} has its turn too soon.`);
    demand(item.outcome === undefined || mayRetry(call, item), () => `${name} has a second turn.`);
    item.hasRetryLeft = false;
    if (item.child === undefined) return;
    const { id, status, deadline, finishedAt } = item.child.state;
    demand(
      status === "expired" || deadline <= now || this.#world.mayBePruned(finishedAt),
      () => `${name} leaves ${id}, which could go on.`,
    );
  }

  #checkRetry(call, item, run, transaction) {
    run.isRetriedByHand = ordersFor(run, "retry", transaction).length > 0;
    if (run.isRetriedByHand) return this.#world.note("child retried by hand");
    demand(item.child === run && mayRetry(call, item), () => `${run.id} was retried, and nobody asked for that.`);
    item.hasRetryLeft = false;
    this.#checkRoom(call, run);
    this.#world.note("child retried by its parent");
  }

  /** An operator may retry a child beyond the limit. */
  #checkRoom(call, run) {
    const others = activeChildren(call).filter((child) => child !== run && !child.isRetriedByHand);
    const { concurrency = Number.POSITIVE_INFINITY } = call.step;
    demand(others.length < concurrency, () => `${run.id} is one too many for ${call.name}.`);
  }

  #hasRival(automation, { key, child }, { began }) {
    return [...this.#world.history.runs.values()].some(
      (run) =>
        run !== child &&
        run.automation === automation &&
        run.state.key === key &&
        (isActive(run.state) || run.endedIn >= began),
    );
  }
}

/** A child that an operator retries after its parent has given up is on its own. */
export function mustStop({ stop }, child) {
  return stop !== undefined && !(child.isRetriedByHand && child.retriedIn >= stop.began);
}

/** One retry of the parent gives an item one more turn. A stop that crossed with that retry is undone too. */
function mayRetry({ retriedIn, stop }, { outcome, hasRetryLeft }) {
  return (
    retriedIn !== undefined &&
    stop === undefined &&
    hasFailed(outcome) &&
    (hasRetryLeft || outcome.reason === "stopped")
  );
}

function become(item, outcome, { number }) {
  if (item.outcome) item.former.push({ outcome: item.outcome, until: number });
  Object.assign(item, { outcome, movedIn: number, isOwedRetry: false });
}
