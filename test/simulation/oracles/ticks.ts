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

  /** The instants that plans and skipped ticks take to be past. */
  *marks() {
    for (const [{ name }, { from }] of this.#plans) yield { at: from, what: `The plan of ${name}` };
    for (const [{ name }, log] of this.#logs) {
      const { last, runId, decidedAt } = log.at(-1) ?? {};
      if (runId === null && !this.#world.mayBePruned(decidedAt)) yield { at: last, what: `A skipped tick of ${name}` };
    }
  }

  rewound(automation, { from, ahead }, { now, entries }) {
    demand(from <= now && ahead > now, () => `${automation.name} was brought back to a time that has yet to come.`);
    const log = this.#logs.get(automation);
    const stays = ({ at, runId, decidedAt }) => at < from || runId !== null || decidedAt <= ahead;
    if (log) this.#logs.set(automation, log.filter(stays));
    const isPlanned = entries.some(
      (entry) => entry.automation?.id === automation.id && entry.automation.plan?.from === from,
    );
    if (!isPlanned || !this.#plans.has(automation)) return;
    this.#plans.set(automation, new Plan(automation.definition, this.#world.history.calendar, from));
    this.#world.note("schedule planned again");
  }

  stretchShortened(automation, { at, until }, { now }) {
    demand(until < now, () => `The missed ticks of ${automation.name} still reach ${shown(until)}.`);
    this.#logs.get(automation).findLast((entry) => entry.at === at).last = until;
    this.#world.note("missed stretch shortened");
  }

  calendarChanged(calendar, { now }) {
    for (const plan of this.#plans.values()) plan.calendarChanged(calendar, now);
  }

  automationChanged(automation, before, { now, node, entries }) {
    if (automation.state === before.state && timingOf(automation) === timingOf(before)) return;
    const next = this.#plans.has(automation) ? this.#next(automation) : now;
    // A node that cannot read the schedule knows only the first of its overdue ticks.
    const isLoggedInPart =
      !node.canRead(before.version) && entries.some(({ id, tick }) => tick && id === automation.id);
    demand(
      next >= now || automation.state === "deleted" || isLoggedInPart,
      () => `The tick ${shown(next)} of ${automation.name} was dropped without an entry in the log.`,
    );
    this.#plans.delete(automation);
    const { definition } = automation;
    if (automation.state !== "active" || definition.trigger.type !== "schedule" || definition.trigger.keyed) return;
    if (!this.#logs.has(automation)) this.#logs.set(automation, []);
    this.#plans.set(automation, new Plan(definition, this.#world.history.calendar, now));
  }

  tickLogged(automation, { key, at, until, outcome, runId }, { now, entries }) {
    if (key !== null) return;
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
    const isGivenUp = entries.some(
      (entry) => entry.kind === "version" || ["paused", "retired"].includes(entry.automation?.state),
    );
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
    this.#logs.get(automation).push({ at, last, runId, decidedAt: now });
    plan.from = last + 1;
  }

  runChanged({ run, before, state }, { entries }) {
    // If the clock is set back, the schedule meets this occurrence again.
    if (!before && state.trigger.backfill && state.key === null) {
      const { scheduledAt: at } = state.trigger;
      this.#logs.get(run.automation)?.unshift({ at, last: at, runId: run.id });
    }
    if (before || state.trigger.type !== "schedule" || state.trigger.backfill) return;
    const { scheduledAt } = state.trigger;
    const occurrence = `${shown(scheduledAt)} of automation ${run.automation.id}, key ${state.key},`;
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
        const movesOn = ({ automation, stored, schedule }) =>
          tick.key === null
            ? automation?.id === id && automation.plan?.next !== tick.at
            : stored?.key === tick.key && (schedule?.plan?.next !== tick.at || tick.outcome === "missed");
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
    for (;;) {
      const entry = this.#logs.get(automation).find(({ at, last }) => at <= next && next <= last);
      if (entry === undefined) return next;
      next = sure.from(entry.last + 1);
    }
  }
}
