import { msOf } from "../definitions.ts";
import { shown } from "../history.ts";
import { demand } from "./demand.ts";
import { Timetable } from "./timetable.ts";

const timingOf = (trigger) => JSON.stringify({ ...trigger, missed: undefined, overlap: undefined, grace: undefined });
const isOn = ({ state, definition }) => state === "active" && definition.trigger.keyed === true;

/**
 * A key's ticks are occurrences of its fields over the live defaults and days, and none is from paused time. From its
 * last change on, each is in the log in its time. The oracle for ticks sees to it that none runs twice.
 */
export class KeyedTicks {
  #world;
  /** By automation: when it last began to follow its keys, and their schedules. */
  #automations = new Map();
  /** What is owed around a clock that was set back is left to the tests of single cases. */
  #wasSetBack = false;

  constructor(world) {
    this.#world = world;
  }

  *due() {
    for (const [automation, { schedules }] of this.#automations) {
      for (const [key, schedule] of isOn(automation) && !this.#wasSetBack ? schedules : []) {
        if (schedule.isPaused) continue;
        const timetable = this.#timetable(automation, key, schedule);
        yield {
          at: timetable.startOf(timetable.from(schedule.owedFrom)),
          what: `The tick of ${automation.name}, key ${key},`,
        };
      }
    }
  }

  clockJumps(ms) {
    this.#wasSetBack ||= ms < 0;
  }

  automationChanged(automation, before, { now }) {
    const own = this.#of(automation);
    if (!isOn(automation)) return;
    if (!isOn(before)) own.onSince = now;
    if (!isOn(before) || timingOf(before.definition.trigger) !== timingOf(automation.definition.trigger))
      this.#changed(own, now);
  }

  calendarChanged(_dates, { now }) {
    for (const own of this.#automations.values()) this.#changed(own, now);
  }

  scheduleChanged(automation, { stored, schedule }, { now }) {
    const { schedules } = this.#of(automation);
    if (schedule === undefined) return void schedules.delete(stored.key);
    const { key, fields, data, isPaused, createdAt } = schedule;
    const known = schedules.get(key);
    const begins = known === undefined || known.isPaused;
    const isChanged = begins || timingOf(known.fields) !== timingOf(fields);
    // A request plans from when it came, which is before its commit if the node was frozen.
    const since = begins ? (schedule.plan?.from ?? createdAt) : known.since;
    const owedFrom = isChanged ? Math.max(now + 1, known?.owedFrom ?? 0) : known.owedFrom;
    schedules.set(key, { fields, data, isPaused, since, owedFrom, timetable: isChanged ? undefined : known.timetable });
  }

  tickLogged(automation, { key, at, until, outcome, runId }, { now, entries }) {
    if (key === null) return;
    const tick = `The tick ${shown(at)} of ${automation.name}, key ${key},`;
    const { schedules, onSince } = this.#of(automation);
    const schedule = schedules.get(key);
    const last = until ?? at;
    demand(last <= now, () => `${tick} was decided early.`);
    const isOwed = schedule && !schedule.isPaused && isOn(automation) && last >= schedule.owedFrom;
    if (outcome === "missed" && !isOwed) return;
    this.#world.note(`keyed tick ${outcome}`);
    // A caller may have changed the schedule later in the same transaction.
    if (entries.some((entry) => entry.stored?.key === key && entry.stored.updatedAt !== entry.schedule?.updatedAt)) {
      if (schedule) schedule.owedFrom = Math.max(schedule.owedFrom, last + 1);
      return;
    }
    demand(isOn(automation) && schedule?.isPaused === false, () => `${tick} belongs to no active schedule.`);
    const timetable = this.#timetable(automation, key, schedule);
    demand(timetable.from(last) === last, () => `${tick} is no occurrence.`);
    const run = this.#world.history.runs.get(runId)?.state;
    demand(
      !run || (run.key === key && run.trigger.data.n === schedule.data.n),
      () => `${tick} has another key or old data.`,
    );
    if (!this.#wasSetBack) {
      const owed = timetable.from(schedule.owedFrom);
      demand(at <= owed, () => `${tick} is logged, but the one at ${shown(owed)} is not.`);
      demand(at >= Math.max(onSince, schedule.since), () => `${tick} is from before the schedule was active.`);
      const { missed, grace } = { ...automation.definition.trigger, ...schedule.fields };
      const isOvertaken = timetable.startOf(timetable.from(last + 1)) <= now;
      const isOld = now - timetable.startOf(last) > msOf(grace);
      const isRight =
        outcome === "missed"
          ? isOvertaken || (isOld && missed === "skip")
          : !isOvertaken && timetable.startOf(at) <= now;
      demand(isRight, () => `${tick} is ${outcome}, against its policy.`);
    }
    schedule.owedFrom = Math.max(schedule.owedFrom, last + 1);
  }

  #of(automation) {
    if (!this.#automations.has(automation)) this.#automations.set(automation, { onSince: 0, schedules: new Map() });
    return this.#automations.get(automation);
  }

  #changed({ schedules }, now) {
    for (const each of schedules.values())
      Object.assign(each, { owedFrom: Math.max(each.owedFrom, now + 1), timetable: undefined });
  }

  #timetable({ name, definition }, key, schedule) {
    const trigger = { ...definition.trigger, ...schedule.fields };
    schedule.timetable ??= new Timetable({ name: `${name}/${key}`, trigger }, this.#world.history.calendar);
    return schedule.timetable;
  }
}
