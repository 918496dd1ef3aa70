import { FIRST_WORKSPACE_ID } from "../../../src/store/store.ts";
import { isActive } from "../history.ts";
import { demand } from "./demand.ts";

const erasing = ({ node }) => [...node.requests].filter(({ type }) => type === "erase").map(({ subject }) => subject);

/** An erasure takes all that its subject had when it was asked for, takes no run of another, and leaves no part behind. */
export class Erasures {
  #world;
  #acknowledged = [];

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state }, transaction) {
    const { id, subject, trigger, progress } = state;
    demand(!run.isRemoved, () => `${id} has changed after it was erased.`);
    if (progress.cancelledBy?.reason === "erased" && before.status !== "cancelled") {
      demand(erasing(transaction).includes(subject), () => `${id} was cancelled, and nobody is erasing ${subject}.`);
      this.#world.note("run cancelled by an erasure");
      if (state.leaseUntil !== null) this.#world.note("erasure during an attempt");
    }
    if (before !== undefined) return;
    const { runs, events } = this.#world.history;
    const origin = trigger.parent ? runs.get(trigger.parent.runId).state : events.get(trigger.event?.seq);
    demand(!origin || origin.subject === subject, () => `${id} has the subject ${subject}, and not ${origin.subject}.`);
    if (trigger.parent) demand(!runs.get(trigger.parent.runId).isRemoved, () => `${id} was started by an erased run.`);
  }

  runRemoved({ id, state }, transaction) {
    demand(!isActive(state), () => `${id} was removed while it was active.`);
    demand(
      erasing(transaction).includes(state.subject),
      () => `${id} was removed, and nobody is erasing ${state.subject}.`,
    );
    demand(state.leaseUntil === null, () => `${id} was removed during an attempt, which frees its place too early.`);
    if (state.trigger.parent) this.#world.note("child erased");
  }

  eventRemoved({ id, subject }, transaction) {
    // No automation here maps its subject, so another subject's event has started none of this one's runs.
    demand(subject === undefined || erasing(transaction).includes(subject), () => `${id} of ${subject} was removed.`);
    if (subject === undefined) this.#world.note("used event erased");
  }

  acknowledged(request) {
    if (request.type === "erase") this.#acknowledged.push(request);
  }

  async finish({ runs, events, steps, erasure }) {
    const { history } = this.#world;
    const isErased = (own, born) => this.#acknowledged.some(({ subject, after }) => subject === own && born < after);
    for (const { id, state, born, isRemoved } of history.runs.values()) {
      if (!isRemoved && !isErased(state.subject, born)) continue;
      const { items } = await steps.list({ runId: id, after: -1, before: 1000 }, 1);
      const left = [...(await runs.findMany([id])), ...items, ...(await erasure.openCalls([id]))];
      demand(left.length === 0, () => `${id} has outlasted the erasure of ${state.subject}.`);
    }
    for (const { id, seq, subject, born } of history.events.values()) {
      const found = isErased(subject, born) && (await events.find(FIRST_WORKSPACE_ID, id));
      demand(found?.seq !== seq, () => `${id} has outlasted the erasure of ${subject}.`);
    }
  }
}
