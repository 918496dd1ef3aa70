import { SECOND } from "../../../src/core/time/units.ts";
import { isActive, shown } from "../history.ts";
import { demand } from "./demand.ts";

/** A run begins beside another only as its schedule and its settings allow, and is kept back only by a real one. */
export class Overlap {
  #world;

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state }, { now }) {
    const { trigger, settings } = run.automation.definition;
    const { isHeld, cancelledBy } = state.progress;
    const others = this.#world.history.activeRunsOf(run.automation).filter((other) => other !== run);
    const line = others.filter((other) => other.state.key === state.key);
    const isLoneTick = state.trigger.type === "schedule" && trigger.overlap === "skip";
    const refuse = (rivals, deed) => demand(rivals.length === 0, () => `${run.id} ${deed} beside ${rivals[0].id}.`);

    if (before === undefined) {
      // An event run without a key fails at once, and touches no other.
      if (state.error?.code === "missing_key" && state.progress.stepsEntered === 0) return;
      const older = (other) => other.order < run.order;
      const stays = (other) => older(other) && !isAboutToEnd(other.state, state, now);
      if (isLoneTick) refuse(others.filter(stays), "began by a tick that allows no overlap,");
      if (settings.overlap === "skip") refuse(line.filter(stays), "was not skipped");
      else if (settings.overlap !== "allow" && !isHeld) refuse(line.filter(older), `began under ${settings.overlap}`);
      demand(!isHeld || settings.overlap === "queue", () => `${run.id} is held under ${settings.overlap}.`);
    } else if (before.progress.isHeld && !isHeld && isActive(state)) {
      const isAhead = (other) => other.order < run.order || !other.state.progress.isHeld;
      refuse(line.filter(isAhead), "left the queue");
      this.#world.note("run left the queue");
    } else if (!isActive(before) && isActive(state)) {
      refuse(isLoneTick ? others : settings.overlap === "allow" ? [] : line, "was retried");
    }
    if (cancelledBy?.reason === "replaced" && before?.status !== "cancelled") {
      demand(settings.overlap === "replace", () => `${run.id} was replaced under ${settings.overlap}.`);
      this.#world.note("run replaced");
    }
  }

  tickLogged(automation, { at, outcome, blockedBy }) {
    if (outcome !== "overlap") return;
    const { trigger, settings } = automation.definition;
    const blocks = ({ id, state }) =>
      id === blockedBy && (trigger.overlap === "skip" || (settings.overlap === "skip" && state.key === null));
    demand(
      this.#world.history.activeRunsOf(automation).some(blocks),
      () => `The tick ${shown(at)} of ${automation.name} was skipped for ${blockedBy}, which is not in its way.`,
    );
  }
}

/** A run that began up to a second after its own tick may end as much later, without blocking the next. */
function isAboutToEnd({ status, deadline, progress }, { trigger }, now) {
  const by = (trigger.type === "schedule" ? trigger.scheduledAt : now) + SECOND;
  return deadline <= Math.max(by, now) || (status === "waiting" && (progress.step.wakeAt ?? deadline) <= by);
}
