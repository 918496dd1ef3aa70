import { isDeepStrictEqual } from "node:util";
import { HOUR } from "../../../src/core/time/units.ts";
import { msOf, passes, runKeyOf } from "../definitions.ts";
import { isActive, shown, standingOf } from "../history.ts";
import { demand } from "./demand.ts";
import { occurredAfter, reaches } from "./event-order.ts";

const stepOf = ({ definition }) => definition.steps.find(({ type }) => type === "collect");
const isDigest = (run) => stepOf(run)?.event.some((type) => run.definition.trigger.event?.includes(type));

/**
 * A collect step has just the events that are meant for it, and ends at the first of its time, its quiet and its
 * `max`. An event of the trigger's type is in one digest, and starts a run only if none would collect it.
 */
export class Collects {
  #world;
  /** By run: its events, its step's record, and whether that has finished. */
  #collections = new Map();
  /** By event and automation. */
  #taken = new Set();
  #changed = new Map();

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state, records }, moment) {
    const trigger = before ? undefined : this.#world.history.events.get(state.trigger.event?.seq);
    const hasBegun = state.status !== "failed" || state.progress.stepsEntered > 0;
    if (trigger && hasBegun) this.#checkNoneWouldCollect(run, trigger, moment);
    const step = stepOf(run);
    if (step === undefined) return;
    if (!before) this.#collections.set(run, { events: [], lastAt: 0 });
    const collection = this.#collections.get(run);
    if (trigger && hasBegun && state.key !== null && step.event.includes(trigger.type) && passes(step, trigger))
      this.#take(run, trigger);
    const change = records.find(({ record }) => record.type === "collect" && record.input !== null);
    if (change === undefined) return;
    Object.assign(collection, { record: change.record, isFinished: change.isFinished });
    this.#changed.set(run, moment);
  }

  eventCollected(run, event) {
    const { definition, state } = run;
    const step = stepOf(run);
    const key = definition.trigger.event?.includes(event.type) ? runKeyOf(definition.trigger, event) : event.key;
    const isForIt = key === state.key && (event.source.type !== "link" || event.source.name === run.id);
    const isMeant = step.event.includes(event.type) && passes(step, event) && isForIt;
    demand(isMeant, () => `${run.id} collected event ${event.seq}, which is not for it.`);
    const collection = this.#collections.get(run);
    const { record } = collection;
    const isInTime = !record || event.acceptedAt <= record.startedAt || event.acceptedAt < this.#endOf(run);
    demand(isInTime || record.movedFrom !== undefined, () => `${run.id} collected event ${event.seq} too late.`);
    this.#take(run, event);
    if (record) collection.lastAt = Math.max(collection.lastAt, event.acceptedAt);
    this.#world.note(record ? "event collected" : "event collected before the step");
  }

  committed() {
    for (const [run, moment] of this.#changed) {
      const { events, record, isFinished } = this.#collections.get(run);
      const [where, isFull] = [`${run.id} at ${record.id}`, events.length === (stepOf(run).max ?? 1000)];
      demand(record.output.count === events.length, () => `${where} counts ${record.output.count} events.`);
      demand(isFinished || !isFull, () => `${where} goes on though it is full.`);
      const endsAt = record.movedFrom === undefined ? this.#endOf(run) : record.wakeAt;
      demand(record.wakeAt === endsAt, () => `${where} ends at ${shown(record.wakeAt)}, not ${shown(endsAt)}.`);
      if (!isFinished) continue;
      demand(isFull || record.finishedAt >= endsAt, () => `${where} ended early.`);
      if (!isFull && !isDigest(run)) this.#checkNoneLeftOut(run, moment);
      this.#world.note(isFull ? "collection full" : "collection ended by time");
    }
    this.#changed.clear();
  }

  async finish({ lists }) {
    for (const [run, { events, record }] of this.#collections) {
      if (record === undefined || this.#world.mayBePruned(run.state.finishedAt)) continue;
      const stored = (await lists.read(run.id, record.list)).map(([, item]) => item);
      const expected = events.map(({ type, data }) => ({ type, key: run.state.key, data }));
      demand(isDeepStrictEqual(stored, expected), () => `The list of ${run.id} is not the events that it collected.`);
    }
  }

  #take(run, event) {
    const { events } = this.#collections.get(run);
    const name = `${event.seq} ${isDigest(run) ? run.automation.id : run.id}`;
    demand(!this.#taken.has(name), () => `Event ${event.seq} is collected twice, now by ${run.id}.`);
    this.#taken.add(name);
    events.push(event);
  }

  /** By its time and its quiet. */
  #endOf(run) {
    const { record, lastAt } = this.#collections.get(run);
    const step = stepOf(run);
    const { deadline } = run.state;
    const last = Math.max(record.startedAt, lastAt);
    return Math.min(
      step.for
        ? record.startedAt + msOf(step.for)
        : deadline - Math.min(HOUR, Math.floor((deadline - record.startedAt) / 2)),
      step.quiet ? last + msOf(step.quiet) : Infinity,
    );
  }

  #checkNoneWouldCollect(started, event, moment) {
    const { automation, state } = started;
    const { definition } = standingOf(automation, moment);
    for (const run of this.#world.history.activeRunsOf(automation)) {
      if (run === started || run.definition !== definition || run.state.key !== state.key || state.key === null)
        continue;
      if (event.source.type === "link" && event.source.name !== run.id) continue;
      if (!isDigest(run) || event.born <= run.retriedIn || moment.now >= run.state.deadline) continue;
      const [step, { events, record, isFinished }] = [stepOf(run), this.#collections.get(run)];
      const isOpen = !isFinished && events.length < (step.max ?? 1000) && !(event.acceptedAt >= record?.wakeAt);
      const wouldCollect = isOpen && isActive(run.state) && step.event.includes(event.type) && passes(step, event);
      demand(!wouldCollect, () => `Event ${event.seq} started ${started.id}, though ${run.id} would collect it.`);
    }
  }

  #checkNoneLeftOut(run, { number, delivering }) {
    const [step, { events, record }] = [stepOf(run), this.#collections.get(run)];
    const missed = [...this.#world.history.events.values()].find(
      (event) =>
        step.event.includes(event.type) &&
        reaches(event, run.id, run.state.key) &&
        passes(step, event) &&
        event.began > run.born &&
        (delivering ? event.seq <= delivering.seq : event.born < number) &&
        event.acceptedAt < record.wakeAt &&
        occurredAfter(event, run.state.trigger.event) !== false &&
        !this.#world.mayBePruned(event.acceptedAt) &&
        !events.includes(event),
    );
    demand(!missed, () => `${run.id} left event ${missed.seq} out of its collection.`);
  }
}
