import { isDeepStrictEqual } from "node:util";
import { FIRST_WORKSPACE_ID } from "../../../src/store/store.ts";
import { demand } from "./demand.ts";

const asStored = (value) => JSON.parse(JSON.stringify(value));

/** What was acknowledged was committed, what was committed stays until retention, and a repeat adds nothing. */
export class Durability {
  #world;
  #runsByKey = new Map();
  #eventsById = new Map();

  constructor(world) {
    this.#world = world;
  }

  acknowledged(request, answer) {
    const { runs, automations, jobs } = this.#world.history;
    const isCommitted = {
      start: () => runs.has(answer.run.id),
      send: () => request.events.every(({ id }) => this.#eventsById.has(id)),
      publish: () =>
        answer.published.every(({ automation: { id, version } }) => automations.get(id)?.version >= version),
      bulk: () => jobs.has(answer.id),
    }[request.type];
    demand(isCommitted?.() ?? true, () => `A request to ${request.type} was acknowledged, but not committed.`);
  }

  automationChanged({ name, state }, before, { node }) {
    if (state === before.state) return;
    if (before.state === "retired" && state === "active") this.#world.note("retired automation came back");
    const explains = (request) =>
      request.name === name &&
      (request.state === state ||
        (request.type === "remove" && state !== "active") ||
        (request.type === "retire" && state === "retired") ||
        (request.type === "publish" && ["draft", "retired"].includes(before.state)));
    demand([...node.requests].some(explains), () => `${name} became ${state}, and nobody asked for that.`);
  }

  runChanged({ run, read, before, state }) {
    demand(read?.revision === before?.revision, () => `${run.id} was changed by two transactions at once.`);
    if (before || !state.idempotency) return;
    const key = `${run.automation.id} ${state.idempotency.key}`;
    const earlier = this.#runsByKey.get(key);
    demand(
      !earlier || this.#world.mayBePruned(earlier.state.finishedAt),
      () => `${run.id} and ${earlier.id} have one idempotency key.`,
    );
    this.#runsByKey.set(key, run);
  }

  committed({ entries }) {
    const saved = new Set(entries.find(({ kind }) => kind === "saved")?.runs);
    for (const { kind, run } of entries)
      if (kind === "run")
        demand(saved.has(this.#world.history.runs.get(run.id).state), () => `${run.id} was not written.`);
    for (const { event } of entries) {
      if (event === undefined) continue;
      const earlier = this.#eventsById.get(event.id);
      demand(!earlier || this.#world.mayBePruned(earlier.acceptedAt), () => `${event.id} was accepted twice.`);
      this.#eventsById.set(event.id, event);
    }
  }

  async finish({ runs, events }) {
    const { history } = this.#world;
    for (const { id, state, steps, isRemoved } of history.runs.values()) {
      const found = await runs.findWithHistory(id);
      if (found === undefined) demand(isRemoved || this.#world.mayBePruned(state.finishedAt), () => `${id} is lost.`);
      else {
        const committed = asStored({ run: state, history: steps });
        demand(isDeepStrictEqual(found, committed), () => `${id} is not stored as it was committed.`);
      }
    }
    for (const { id, seq, acceptedAt } of this.#eventsById.values()) {
      if (history.events.get(seq).isRemoved) continue;
      demand(
        this.#world.mayBePruned(acceptedAt) || (await events.find(FIRST_WORKSPACE_ID, id)),
        () => `${id} is lost.`,
      );
    }
  }
}
