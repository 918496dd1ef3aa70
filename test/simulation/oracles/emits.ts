import { demand } from "./demand.ts";

/** Each emit and each alert is sent once, in the transaction of its cause. */
export class Emits {
  #world;
  #changes = [];
  /** By event and automation: those for which a failed condition has been reported. */
  #reported = new Set();

  constructor(world) {
    this.#world = world;
  }

  runChanged(change) {
    this.#changes.push(change);
  }

  committed({ entries }) {
    const owed = new Map();
    const owe = (id, count) => owed.set(id, (owed.get(id) ?? 0) + count);
    for (const { event } of entries) {
      if (event?.type === "belfry.event.failed") this.#noteReport(event);
      else if (event?.source.type === "run") owe(event.source.name, -1);
      else if (event?.data.run_id) owe(event.data.run_id, -1);
    }
    for (const { run, before, state, records } of this.#changes.splice(0)) {
      const mayHaveFailedAgain = state.status === "failed" && before?.status === "failed" && before.leaseUntil === null;
      if (["failed", "expired"].includes(state.status) && state.status !== before?.status) owe(run.id, 1);
      else if (mayHaveFailedAgain && owed.get(run.id) < 0) owe(run.id, 1);
      for (const { step, isFinished } of records)
        if (isFinished && step.type === "emit") owe(run.id, step.each?.length ?? 1);
    }
    for (const [id, count] of owed)
      demand(count === 0, () => `${id} sent ${Math.abs(count)} too ${count < 0 ? "many" : "few"} events.`);
    for (const { seq, automation, outcome } of entries.flatMap(({ effects }) => effects ?? [])) {
      const { id } = this.#world.history.events.get(seq);
      demand(
        outcome !== "error" || this.#reported.has(`${id} ${automation}`),
        () => `The error on ${id} was not reported.`,
      );
    }
  }

  #noteReport({ data: { event_id, automation } }) {
    const { events, automations } = this.#world.history;
    const cause = [...events.values()].findLast(({ id }) => id === event_id);
    const name = `${event_id} ${automation}`;
    // A name can be deleted and published anew, and an id that retention has removed can come again.
    const mayRepeat =
      [...automations.values()].filter((each) => each.name === automation).length > 1 ||
      this.#world.mayBePruned([...events.values()].find(({ id }) => id === event_id).acceptedAt);
    demand(typeof cause.data.n === "string", () => `${event_id} was reported, and has nothing wrong with it.`);
    demand(!this.#reported.has(name) || mayRepeat, () => `${event_id} was reported twice for ${automation}.`);
    this.#reported.add(name);
    this.#world.note("condition failed on an event");
  }
}
