import { passes } from "../definitions.ts";
import { demand } from "./demand.ts";
import { isReplayed, occurredAfter, startBy } from "./event-order.ts";

/** An event starts just the runs that it would have started at the moment when it was accepted, and for one key in that order. */
export class Starts {
  #world;
  #undelivered = new Set();
  /** By event and automation: the run, or the outcome that says why there is none. */
  #outcomes = new Map();
  /** By automation and key: the last event that has started a run. */
  #lastSeqs = new Map();
  /** By event and automation: it came, or was offered again, during a pause. */
  #paused = new Set();
  /** The skipped events that the open transaction has to offer again, each time one of some. */
  #owed = [];

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state }, moment) {
    const { now, delivering, isRebooking } = moment;
    if (state.progress.cancelledBy?.reason === "event" && before?.status !== "cancelled")
      this.#owed.push(...this.#skippedAfter(delivering, run));
    if (before || !state.trigger.event) return;
    const { events } = this.#world.history;
    const { automation, id } = run;
    const event = events.get(state.trigger.event.seq);
    const name = `${event.seq} ${automation.id}`;
    if (isRebooking) {
      demand(occurredAfter(event, delivering), () => `${id} was started, though its event came before the cancel.`);
      this.#world.note("skipped event started its run");
    }
    const isReplay = isRebooking || this.#paused.has(name) || isReplayed(run, events);
    if (isReplay && this.#outcomes.get(name) === "overlap") this.#outcomes.delete(name);
    const standing = isReplay ? automation : event.standings.get(automation);
    const start = startBy(event, standing);
    demand(
      !this.#outcomes.has(name),
      () => `Event ${event.seq} started ${automation.name} twice, or was collected too.`,
    );
    demand(start && standing.state === "active", () => `Event ${event.seq} is not meant to start ${id}.`);
    demand(state.version === standing.version && state.key === start.key, () => `${id} has another version or key.`);
    demand(start.fails === failedToStart(state), () => `${id} is ${state.status} at its start.`);
    this.#outcomes.set(name, run);
    if (start.fails) return this.#world.note(`start failed with ${state.error.code}`);
    const later = this.#outdating(event, standing, start.key, run).find(({ at }) => !this.#world.mayBePruned(at));
    demand(!later, () => `${id} was started, though event ${later.seq} occurred later.`);
    if (isReplay) return;
    demand(state.acceptedAt === Math.min(now, event.acceptedAt), () => `${id} does not count from its event.`);
    if (state.key === null) return;
    const line = `${automation.id} ${state.key}`;
    demand(event.seq > (this.#lastSeqs.get(line) ?? 0), () => `${id} was started out of order.`);
    this.#lastSeqs.set(line, event.seq);
  }

  committed({ entries }) {
    const { events } = this.#world.history;
    for (const { event, effects = [] } of entries) {
      if (event) this.#undelivered.add(events.get(event.seq));
      for (const { seq, automationId, outcome, runId } of effects) {
        const isAboutStart = ["overlap", "collected"].includes(outcome) || (outcome === "outdated" && runId === null);
        if (outcome === "paused") this.#paused.add(`${seq} ${automationId}`);
        // One transaction can skip an event, and then start its run.
        const hasRun = outcome === "overlap" && this.#outcomes.get(`${seq} ${automationId}`)?.id;
        if (isAboutStart && !hasRun) this.#outcomes.set(`${seq} ${automationId}`, outcome);
      }
    }
    const offered = entries.flatMap(({ effects = [] }) =>
      effects.map(({ seq, automationId }) => `${seq} ${automationId}`),
    );
    for (const names of this.#owed.splice(0))
      demand(
        names.some((name) => offered.includes(name)),
        () => `One of ${names} stays skipped after a cancel.`,
      );
    for (const event of this.#undelivered) {
      if (event.pending.size > 0) continue;
      this.#undelivered.delete(event);
      for (const standing of event.standings.values())
        if (standing.state === "active") this.#checkOutcome(event, standing);
    }
  }

  /** The trigger events that came before a cancel and occurred after it, if one of them is skipped. */
  #skippedAfter(cancel, { automation, state }) {
    if (automation.state !== "active" || automation.definition.settings.overlap !== "skip") return [];
    const names = [...this.#world.history.events.values()]
      .filter((event) => event.key === state.key && event.seq < cancel.seq && occurredAfter(event, cancel))
      .filter((event) => startBy(event, automation)?.key === state.key && !this.#world.mayBePruned(event.acceptedAt))
      .map(({ seq }) => `${seq} ${automation.id}`);
    return names.some((name) => this.#outcomes.get(name) === "overlap") ? [names] : [];
  }

  #checkOutcome(event, standing) {
    const start = startBy(event, standing);
    if (start === undefined) return;
    const outcome = this.#outcomes.get(`${event.seq} ${standing.id}`);
    const isRight = {
      undefined: () => false,
      overlap: () => !start.fails && standing.definition.settings.overlap === "skip",
      outdated: () => !start.fails && this.#outdating(event, standing, start.key).length > 0,
    }[outcome];
    demand(isRight?.() ?? true, () => `Event ${event.seq} started no run of ${standing.name}: ${outcome}.`);
    if (outcome === "outdated") this.#world.note("trigger event outdated");
  }

  /** What came before the event and occurred after it, and cancels or replaces its run. `at` is what retention goes by. */
  #outdating(event, standing, key, own) {
    const { events, runs } = this.#world.history;
    const { trigger, settings } = standing.definition;
    if (key === null || event.occurredAt === undefined) return [];
    const [rule] = settings.cancel_on ?? [];
    const isReplacing = settings.overlap === "replace";
    const ends = (other) => {
      const start = isReplacing && startBy(other, standing);
      return (other.type === rule?.event && passes(rule, other)) || (start && !start.fails && start.key === key);
    };
    const found = [...events.values()]
      .filter((other) => other.seq < event.seq && other.key === key && occurredAfter(other, event) && ends(other))
      .map(({ seq, acceptedAt }) => ({ seq, at: acceptedAt }));
    if (!isReplacing || !trigger.key) return found;
    const line = [...runs.values()].filter(
      (run) => run.automation.id === standing.id && run.state.key === key && !failedToStart(run.state),
    );
    // To justify an outcome, any earlier run will do, since retention may have removed newer ones.
    for (const { state } of own ? line.filter(({ order }) => order < own.order).slice(-1) : line) {
      const other = state.trigger.event;
      if (other && occurredAfter(other, event)) found.push({ seq: other.seq, at: state.finishedAt });
    }
    return found;
  }
}

function failedToStart({ status, progress }) {
  return status === "failed" && progress.stepsEntered === 0;
}
