import { isActive, ordersFor } from "../history.ts";
import { demand } from "./demand.ts";

/** A run walks the version that it began with, takes each step once, and ends or revives only for a reason. */
export class Steps {
  #world;
  #nextSteps = new Map();

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state, records }, transaction) {
    const { steps } = run.definition;
    demand(run.automation.versions[state.version] === run.definition, () => `${run.id} is on the wrong version.`);
    demand(before || run.automation.state === "active", () => `${run.id} began while ${run.automation.state}.`);
    let next = this.#nextSteps.get(run) ?? steps[0].id;
    for (const { record, step, isFinished } of records) {
      demand(record.id === next, () => `${run.id} is at ${record.id}, but its path leads to ${next}.`);
      if (isFinished) next = pathFrom(step, record) ?? steps[steps.indexOf(step) + 1]?.id ?? "end";
    }
    this.#nextSteps.set(run, next);
    demand(state.status !== "succeeded" || next === "end", () => `${run.id} succeeded before ${next}.`);

    if (before && !isActive(before) && state.status !== before.status) {
      const mayRetry =
        ["failed", "cancelled"].includes(before.status) && ordersFor(run, "retry", transaction).length > 0;
      demand(mayRetry, () => `${run.id} was ${before.status}, and is now ${state.status}.`);
      this.#world.note("run retried");
    }
    if (state.progress.cancelledBy?.reason === "operator" && before?.status !== "cancelled") {
      const isRemoved = [...transaction.node.requests].some(({ cancelRuns }) => cancelRuns);
      demand(isRemoved || ordersFor(run, "cancel", transaction).length > 0, () => `Nobody cancelled ${run.id}.`);
    }
  }
}

function pathFrom(step, record) {
  if (record.status === "failed") return step.on_error;
  if (step.type === "wait" && record.output === null) return step.on_timeout ?? "end";
  return record.isPast ? (step.on_past ?? "end") : undefined;
}
