import { isDeepStrictEqual } from "node:util";
import { msOf } from "../definitions.ts";
import { isActive, shown } from "../history.ts";
import { sourceOf } from "../lists.ts";
import { activeChildren, awaitsTurn, hasFailed, itemsOf, outputOf } from "./call-items.ts";
import { Children, mustStop } from "./children.ts";
import { demand } from "./demand.ts";

/**
 * Each item gets one child, in order and within the concurrency. The parent goes on once all have ended, with what
 * became of them. If it gives up before, by its end or its timeout, they are stopped.
 */
export class Calls {
  #world;
  #pages;
  #children;
  #all = new Map();

  constructor(world, pages) {
    this.#world = world;
    this.#pages = pages;
    this.#children = new Children(world);
  }

  *due() {
    for (const call of this.#all.values()) {
      const { name, run, position, step, items, stop } = call;
      const active = activeChildren(call);
      const isAwaited = isActive(run.state) && run.state.progress.step?.position === position;
      for (const child of active) if (mustStop(call, child)) yield { at: 0, what: `The stop of ${child.id}` };
      if (isAwaited && (active.length === 0 || step.wait === false))
        yield { at: 0, what: `The end of ${name}, after ${call.counts} counts,` };
      const next = items.findIndex(stop ? ({ outcome }) => outcome === undefined : awaitsTurn);
      const hasRoom =
        stop || (active.length < (step.concurrency ?? Infinity) && !(active.length > 0 && mayQueue(call)));
      if (next >= 0 && hasRoom) yield { at: 0, what: `The turn of item ${next} of ${name}` };
    }
  }

  runChanged(change, transaction) {
    const { run, state, records } = change;
    if (state.trigger.parent) this.#children.changed(this.#find(state.trigger.parent), change, transaction);
    for (const each of records) {
      if (each.step.type === "call") this.#checkStep(change, each, transaction);
      else if (each.isFinished && each.record.status === "succeeded") this.#checkResultsRead(run, each);
    }
  }

  itemCounted({ item, isNotice }, transaction) {
    const call = this.#find(item);
    if (!isNotice) this.#children.decided(call, item, transaction);
    call.items[item.index].counted = item.outcome;
    call.counts++;
  }

  async finish({ lists }) {
    for (const { name, run, position, results } of this.#all.values()) {
      if (results === undefined || this.#world.mayBePruned(run.state.finishedAt)) continue;
      const stored = await lists.read(run.id, run.steps[position].list);
      demand(isDeepStrictEqual(stored, results), () => `The results of ${name} have changed since it ended.`);
    }
  }

  #find({ runId, position }) {
    return this.#all.get(`${runId} ${position}`);
  }

  #checkStep({ run, before, state }, { record, step, earlier, isFinished }, transaction) {
    const { now, number, began } = transaction;
    const { position, wakeAt } = record;
    const name = `the call of ${run.id} at ${step.id}`;
    const isNew = this.#find({ runId: run.id, position }) === undefined;
    if (isNew) {
      const items = itemsOf(run, step, this.#pages)?.map((item) => ({ ...item, former: [] }));
      demand((items === undefined) === (record.input === null), () => `${name} began as ${record.status}.`);
      if (items === undefined) return;
      this.#all.set(`${run.id} ${position}`, { name, run, position, step, items, counts: 0 });
      if (sourceOf(step.each) && items.length > 0) this.#world.note("call fed by pages");
    }
    const call = this.#find({ runId: run.id, position });
    const isRetry = !isNew && !isActive(before) && isActive(state);
    const timeoutAt = isNew || isRetry ? (step.timeout ? now + msOf(step.timeout) : null) : earlier.wakeAt;
    demand(wakeAt === timeoutAt, () => `${name} times out at ${shown(wakeAt)}, not ${shown(timeoutAt)}.`);
    if (isRetry) {
      Object.assign(call, { stop: undefined, isTimedOut: false, retriedIn: number });
      for (const item of call.items)
        Object.assign(item, { hasRetryLeft: true, isOwedRetry: item.outcome !== undefined && hasFailed(item.outcome) });
    }
    if (record.calling.isTimedOut && !call.isTimedOut) {
      demand(wakeAt !== null && now >= wakeAt, () => `${name} timed out early.`);
      call.isTimedOut = true;
    }
    if (isFinished || (record.status === "failed" && earlier?.status !== "failed")) {
      if (step.wait === false) this.#checkDeparture(call, record);
      else this.#checkEnd(call, record, transaction);
      if (isFinished && step.each && step.wait !== false) call.results = call.items.map(({ counted }) => counted);
      return;
    }
    // One that does not wait has let go of its children once it has heard of them, even if it expires just then.
    const hasLetGo = step.wait === false && record.output !== null;
    if (call.isTimedOut || (!isActive(state) && record.status !== "failed" && !hasLetGo))
      call.stop ??= { number, began };
  }

  #checkEnd({ name, step, items, isTimedOut }, record, { began }) {
    for (const [index, item] of items.entries()) {
      const { counted, outcome, former } = item;
      demand(
        counted && !isActive(counted) && (isTimedOut || !awaitsTurn(item)),
        () => `${name} ended before item ${index}.`,
      );
      // An operator's retry of a child counts as later if this transaction was open by then.
      const real = [outcome, ...former.filter(({ until }) => until >= began).map((each) => each.outcome)];
      demand(
        real.some((each) => isDeepStrictEqual(each, counted)),
        () => `${name} has ${JSON.stringify(counted)} for item ${index}, which is ${JSON.stringify(outcome)}.`,
      );
    }
    demand(
      isDeepStrictEqual(record.output, outputOf(step, items)),
      () => `${name} gives ${JSON.stringify(record.output)}.`,
    );
    const isCutShort = isTimedOut && items.some(({ counted }) => counted.reason === "stopped");
    const failure = items.some(({ counted }) => hasFailed(counted)) ? "child_failed" : undefined;
    const code = isCutShort ? (step.on_timeout ? undefined : "call_timeout") : failure;
    demand(record.error?.code === code, () => `${name} ended with ${record.error?.code}, not ${code}.`);
    this.#world.note(`call ended with ${code ?? (isCutShort ? "on_timeout" : "success")}`);
  }

  /** A parent that does not wait fails only if no child could start. */
  #checkDeparture({ name, step, items }, { status, output }) {
    const hasBegun = items.length === 0 || items.some(({ child, outcome }) => child || outcome?.reason === "overlap");
    const isRight = status === "succeeded" ? hasBegun : !hasBegun && !items.some(awaitsTurn);
    demand(isRight, () => `${name}, which does not wait, has ${status}.`);
    const isNamed = step.each ? output.count === items.length : output.run_id === (items[0].child?.id ?? null);
    demand(isNamed, () => `${name} gives ${JSON.stringify(output)}.`);
    this.#world.note("call left to itself");
  }

  #checkResultsRead(run, { record, step }) {
    const source = sourceOf(step.message);
    if (source === undefined) return;
    const { name, results } = this.#find({
      runId: run.id,
      position: run.steps.findLast(({ id }) => id === source).position,
    });
    demand(
      isDeepStrictEqual(JSON.parse(record.output.message), results),
      () => `${step.id} read other results of ${name}.`,
    );
    this.#world.note("results read");
  }
}

/** A child that is to be retried under `overlap: queue` waits for the others, and the later items wait for it. */
function mayQueue({ items }) {
  const queues = ({ settings }) => settings.overlap === "queue";
  return items.some(({ isOwedRetry, child }) => isOwedRetry && child?.automation.versions.some(queues));
}
