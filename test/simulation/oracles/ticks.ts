import { msOf } from "../definitions.ts";
import { shown } from "../history.ts";
import { demand } from "./demand.ts";
import { Plan } from "./plan.ts";

const timingOf = ({ definition }) => {
  const { missed: _missed, overlap: _overlap, grace: _grace, ...timing } = definition?.trigger ?? {};
  return JSON.stringify(timing);
};

/** Each occurrence of an active schedule is in the tick log, in its time and by its policy, and runs at most once. */
export class Ticks {
  #world;
  #plans = new Map();
  #logs = new Map();
  #runs = new Map();

  constructor(world) {
    this.#world = world;
  }

  *due() {
    for (const [automation, { timetable }] of this.#plans) {
      yield { at: timetable.startOf(this.#next(automation)), what: `The tick of ${automation.name}` };
    }
  }

  calendarChanged(calendar, { now }) {
    for (const plan of this.#plans.values()) plan.calendarChanged(calendar, now);
  }

  automationChanged(automation, before, { now }) {
    if (automation.state === before.state && timingOf(automation) === timingOf(before)) return;
    const next = this.#plans.has(automation) ? this.#next(automation) : now;
    demand(
      next >= now || automation.state === "deleted",
      () => `The tick ${shown(next)} of ${automation.name} was dropped without an entry in the log.`,
    );
    this.#plans.delete(automation);
    const { definition } = automation;
    if (automation.state !== "active" || definition.trigger.type !== "schedule") return;
    if (!this.#logs.has(automation)) this.#logs.set(automation, []);
    this.#plans.set(automation, new Plan(definition, this.#world.history.calendar, now));
  }

  tickLogged(automation, { at, until, outcome }, { now, entries }) {
    const tick = `The tick ${shown(at)} of ${automation.name}`;
    const last = until ?? at;
    demand(this.#plans.has(automation), () => `${tick} belongs to no active schedule.`);
    const plan = this.#plans.get(automation);
    const { timetable, sure, possible } = plan;
    const next = this.#next(automation);
    demand(at <= next, () => `${tick} is logged, but the one at ${shown(next)} is not.`);
    demand(possible.from(at) === at && possible.from(last) === last, () => `${tick} is no occurrence.`);
    demand(at >= plan.from, () => `${tick} is decided already, or from before the schedule was active.`);

    const { missed, grace } = automation.definition.trigger;
    const isGivenUp = entries.some((entry) => entry.kind === "version" || entry.automation?.state === "paused");
    const ageMs = now - (isGivenUp ? last : timetable.startOf(last));
    demand(ageMs >= 0, () => `${tick} was decided ${-ageMs} ms early.`);
    const isOvertakenIn = (occurrences) => timetable.startOf(occurrences.from(last + 1)) <= now;
    const isOld = ageMs > msOf(grace);
    const isRight =
      outcome === "missed"
        ? isOvertakenIn(possible) || isGivenUp || (isOld && missed === "skip")
        : !isOvertakenIn(sure) && (outcome !== "caught_up" || (isOld && missed === "latest"));
    demand(isRight, () => `${tick} is ${outcome}, against its policy.`);
    this.#world.note(`tick ${outcome}`);
    this.#logs.get(automation).push({ at, last });
    plan.from = last + 1;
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
    for (const { id, tick, event } of entries) {
      if (event?.type === "belfry.tick.skipped") {
        const isIt = (entry) => entry.tick?.runId === null && shown(entry.tick.at) === event.data.at;
        demand(entries.some(isIt), () => `An event tells of the skipped tick ${event.data.at}, but the log does not.`);
      }
      if (tick) {
        const movesOn = ({ automation }) => automation?.id === id && automation.plan?.next !== tick.at;
        demand(entries.some(movesOn), () => `The tick ${shown(tick.at)} was committed, but its schedule stays at it.`);
      }
      if (tick?.outcome !== "started" && tick?.outcome !== "caught_up") continue;
      demand(
        this.#world.history.runs.has(tick.runId),
        () => `The tick ${shown(tick.at)} was committed without its run.`,
      );
    }
  }

  /** After the clock was set back, some occurrences to come have had their turn. */
  #next(automation) {
    const { sure, from } = this.#plans.get(automation);
    let next = sure.from(from);
    while (this.#isLogged(automation, next)) next = sure.from(next + 1);
    return next;
  }

  #isLogged(automation, instant) {
    return this.#logs.get(automation).some(({ at, last }) => at <= instant && instant <= last);
  }
}
