import { isActive, ordersFor, standingOf } from "../history.ts";
import { demand } from "./demand.ts";

/** A run walks the version that it began with or was upgraded to, takes each step once, and ends or revives only for a reason. */
export class Steps {
  #world;
  #nextSteps = new Map();

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state, records }, transaction) {
    const { steps } = run.definition;
    const standing = standingOf(run.automation, transaction);
    const isUpgraded =
      before && state.version === standing.version && ordersFor(run, "upgrade", transaction).length > 0;
    demand(isUpgraded || state.version === (before ?? standing).version, () => `${run.id} is on the wrong version.`);
    demand(before || standing.state === "active", () => `${run.id} began while ${standing.state}.`);
    let next = this.#nextSteps.get(run) ?? steps[0].id;
    for (const { record, step, isFinished } of records) {
      demand(record.id === next, () => `${run.id} is at ${record.id}, but its path leads to ${next}.`);
      if (!isFinished) continue;
      const before = run.steps.slice(0, record.position + 1);
      const delay = steps.find(({ id }) => id === before.findLast(({ type }) => type === "delay")?.id);
      next = pathFrom(step, record, delay) ?? steps[steps.indexOf(step) + 1]?.id ?? "end";
      // Only an action that was given up before its first attempt may be entered again.
      if (before.some((each) => each.id === next && (each.status !== "cancelled" || each.attempts.length > 0)))
        next = "end";
    }
    this.#nextSteps.set(run, next);
    demand(state.status !== "succeeded" || next === "end", () => `${run.id} succeeded before ${next}.`);

    if (before && !isActive(before) && state.status !== before.status) {
      // Whether its parent may retry a child is for the oracle of calls.
      const isAsked = state.trigger.parent !== undefined || ordersFor(run, "retry", transaction).length > 0;
      const mayRetry = ["failed", "cancelled"].includes(before.status) && isAsked;
      demand(mayRetry, () => `${run.id} was ${before.status}, and is now ${state.status}.`);
      this.#world.note("run retried");
    }
    if (state.progress.cancelledBy?.reason === "operator" && before?.status !== "cancelled") {
      const isRemoved = [...transaction.node.requests].some(({ cancelRuns }) => cancelRuns);
      demand(isRemoved || ordersFor(run, "cancel", transaction).length > 0, () => `Nobody cancelled ${run.id}.`);
    }
  }
}

function pathFrom(step, record, lastDelay) {
  if (record.status === "failed") return step.on_error;
  if (record.output?.skipped && step.topic) return step.on_skipped;
  if (step.type === "wait" && record.output === null) return step.on_timeout ?? "end";
  if (step.type === "call" && step.timeout && (record.output.failed > 0 || record.output.reason === "stopped"))
    return step.on_timeout;
  return record.isPast ? (lastDelay.on_past ?? "end") : undefined;
}
