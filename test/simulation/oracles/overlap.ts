import { HOUR, SECOND } from "../../../src/core/time/units.ts";
import { isActive, shown, standingOf } from "../history.ts";
import { demand } from "./demand.ts";

/** A run begins beside another only as its schedule and its settings allow, and is kept back only by a real one. */
export class Overlap {
  #world;

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state }, transaction) {
    if (state.trigger.backfill)
      return demand(
        !state.progress.isHeld && state.progress.cancelledBy?.reason !== "replaced",
        () => `${run.id} of a backfill met the overlap rule.`,
      );
    const { now } = transaction;
    const { trigger, settings } = standingOf(run.automation, transaction).definition;
    const { isHeld, cancelledBy } = state.progress;
    const others = this.#world.history
      .activeRunsOf(run.automation)
      .filter((other) => other !== run && !other.state.trigger.backfill);
    const line = others.filter((other) => other.state.key === state.key);
    // A start needs no leave from a tick, so one that committed while this transaction was open may count as later.
    const isConcurrent = (other) =>
      Math.max(other.born, other.retriedIn ?? 0) >= transaction.began && other.born !== transaction.number;
    const known = (state.key === null ? others : line).filter(
      (other) => other.state.trigger.type === "schedule" || !isConcurrent(other),
    );
    const isLoneTick = state.trigger.type === "schedule" && trigger.overlap === "skip";
    const refuse = (rivals, deed) => demand(rivals.length === 0, () => `${run.id} ${deed} beside ${rivals[0].id}.`);

    if (before === undefined) {
      // A run that fails before its first step touches no other.
      if (state.status === "failed" && state.progress.stepsEntered === 0) return;
      const older = (other) => other.order < run.order;
      const dueAt = state.trigger.type === "schedule" && !trigger.jitter ? state.trigger.scheduledAt : now;
      const stays = (other) => older(other) && !isAboutToEnd(other.state, dueAt, now) && !isStranded(other.state, now);
      if (isLoneTick) refuse(known.filter(stays), "began by a tick that allows no overlap,");
      if (settings.overlap === "skip") refuse(line.filter(stays), "was not skipped");
      else if (settings.overlap !== "allow" && !isHeld) refuse(line.filter(older), `began under ${settings.overlap}`);
      demand(!isHeld || settings.overlap === "queue", () => `${run.id} is held under ${settings.overlap}.`);
    } else if (before.progress.isHeld && !isHeld && isActive(state)) {
      const isAhead = (other) => other.order < run.order || !other.state.progress.isHeld;
      refuse(line.filter(isAhead), "left the queue");
      this.#world.note("run left the queue");
    } else if (!isActive(before) && isActive(state)) {
      refuse(isLoneTick ? known : settings.overlap === "allow" ? [] : line, "was retried");
    }
    if (cancelledBy?.reason === "replaced" && before?.status !== "cancelled") {
      demand(settings.overlap === "replace", () => `${run.id} was replaced under ${settings.overlap}.`);
      this.#world.note("run replaced");
    }
  }

  tickLogged(automation, { key, at, outcome, blockedBy }, { number }) {
    if (outcome !== "overlap") return;
    const { trigger, settings } = automation.definition;
    const { state, endedIn } = this.#world.history.runs.get(blockedBy);
    const wasActive = state.automationId === automation.id && (isActive(state) || endedIn === number);
    demand(
      wasActive &&
        !state.trigger.backfill &&
        (trigger.overlap === "skip"
          ? key === null || state.key === key
          : settings.overlap === "skip" && state.key === key),
      () => `The tick ${shown(at)} of ${automation.name} was skipped for ${blockedBy}, which is not in its way.`,
    );
  }
}

/** A run that began up to a second after its own tick may end as much later, without blocking the next. */
function isAboutToEnd({ status, deadline, progress }, dueAt, now) {
  const by = dueAt + SECOND;
  return deadline <= Math.max(by, now) || (status === "waiting" && (progress.step.wakeAt ?? deadline) <= by);
}

/** A run that waits for the time of a clock that was far ahead is in nobody's way. */
function isStranded({ acceptedAt, status, progress }, now) {
  return acceptedAt > now + HOUR && (status === "waiting" || progress.step === null);
}
