import { msOf } from "../definitions.ts";
import { shown } from "../history.ts";
import { demand } from "./demand.ts";
import { Timetable } from "./timetable.ts";

const timingOf = ({ definition }) => {
  const { missed: _missed, overlap: _overlap, grace: _grace, ...timing } = definition?.trigger ?? {};
  return JSON.stringify(timing);
};

/** Each occurrence of an active schedule is in the tick log, in its time and by its policy, and runs at most once. */
export class Ticks {
  #world;
  /** By automation: its timetable, and the first occurrence that is still to be decided. */
  #plans = new Map();
  #logs = new Map();
  #runs = new Map();

  constructor(world) {
    this.#world = world;
  }

  *due() {
    for (const [{ name }, { next }] of this.#plans) yield { at: next, what: `The tick of ${name}` };
  }

  automationChanged(automation, before, { now }) {
    if (automation.state === before.state && timingOf(automation) === timingOf(before)) return;
    const next = this.#plans.get(automation)?.next ?? now;
    demand(
      next >= now || automation.state === "deleted",
      () => `The tick ${shown(next)} of ${automation.name} was dropped without an entry in the log.`,
    );
    this.#plans.delete(automation);
    const { trigger } = automation.definition;
    if (automation.state !== "active" || trigger.type !== "schedule") return;
    if (!this.#logs.has(automation)) this.#logs.set(automation, []);
    this.#plan(automation, new Timetable(trigger), now);
  }

  tickLogged(automation, { at, until, outcome }, { now, entries }) {
    const tick = `The tick ${shown(at)} of ${automation.name}`;
    const last = until ?? at;
    demand(this.#plans.has(automation), () => `${tick} belongs to no active schedule.`);
    const { timetable, next } = this.#plans.get(automation);
    demand(at <= next, () => `${tick} is logged, but the one at ${shown(next)} is not.`);
    demand(timetable.from(at) === at && timetable.from(last) === last, () => `${tick} is no occurrence.`);
    demand(at === next || this.#isLogged(automation, at), () => `${tick} is from before the schedule was active.`);
    demand(last <= now, () => `${tick} was decided early.`);

    const { missed, grace } = automation.definition.trigger;
    const isLatest = timetable.from(last + 1) > now;
    const isOld = now - last > msOf(grace);
    const isGivenUp = entries.some((entry) => entry.kind === "version" || entry.automation?.state === "paused");
    const isRight = {
      missed: !isLatest || isGivenUp || (isOld && missed === "skip"),
      caught_up: isLatest && isOld && missed === "latest",
    };
    demand(isRight[outcome] ?? isLatest, () => `${tick} is ${outcome}, against its policy.`);
    this.#world.note(`tick ${outcome}`);
    this.#logs.get(automation).push({ at, last });
    this.#plan(automation, timetable, Math.max(next, last + 1));
  }

  runChanged({ run, before, state }, { entries }) {
    if (before || state.trigger.type !== "schedule") return;
    const { scheduledAt } = state.trigger;
    const occurrence = `${shown(scheduledAt)} of automation ${run.automation.id}`;
    demand(!this.#runs.has(occurrence), () => `The occurrence ${occurrence} ran twice.`);
    this.#runs.set(occurrence, run);
    demand(
      entries.some(({ tick }) => tick?.runId === run.id && tick.at === scheduledAt),
      () => `${run.id} was committed without its tick.`,
    );
  }

  committed({ entries }) {
    for (const { tick } of entries) {
      if (tick?.outcome !== "started" && tick?.outcome !== "caught_up") continue;
      demand(
        this.#world.history.runs.has(tick.runId),
        () => `The tick ${shown(tick.at)} was committed without its run.`,
      );
    }
  }

  /** After the clock was set back, some occurrences to come have had their turn. */
  #plan(automation, timetable, from) {
    let next = timetable.from(from);
    while (this.#isLogged(automation, next)) next = timetable.from(next + 1);
    this.#plans.set(automation, { timetable, next });
  }

  #isLogged(automation, instant) {
    return this.#logs.get(automation).some(({ at, last }) => at <= instant && instant <= last);
  }
}
