import { passes } from "../definitions.ts";
import { isActive } from "../history.ts";
import { demand } from "./demand.ts";
import { isReplayed, occurredAfter, reaches, startBy } from "./event-order.ts";

/** An event cancels, replaces and wakes just the runs that it is meant for. From its acceptance on, nothing overtakes it. */
export class Events {
  #world;
  #changes = [];

  constructor(world) {
    this.#world = world;
  }

  runChanged(change, moment) {
    this.#changes.push([change, moment]);
    if (moment.delivering?.born < moment.number) this.#world.note("event delivered late");
    if (moment.isCatchUp) this.#world.note("run caught up with a later event");
    // A node that cannot read a run can deliver nothing to it, so it lets an operator's or a parent's cancel go first.
    const { version, progress } = change.state;
    if (["operator", "parent"].includes(progress.cancelledBy?.reason) && !moment.node.canRead(version)) return;
    if (change.before && isActive(change.before) && hasMoved(change)) this.#checkNoneOvertaken(change.run, moment);
  }

  /** A run can be saved before or after the event that concerns it, so both are judged with the whole transaction. */
  committed(transaction) {
    const { open } = this.#world.history;
    for (const [change, moment] of this.#changes.splice(0)) this.#checkChange(change, moment);
    for (const run of open) this.#checkNoneIgnored(run, transaction.now);
  }

  #checkNoneOvertaken(run, { number, delivering }) {
    const isEarlier = (event) => (delivering ? event.seq < delivering.seq : event.born < number);
    const overtaken = this.#ending(run).find((event) => isEarlier(event) && this.#bindsNow(event, run));
    demand(!overtaken, () => `${run.id} went on after event ${overtaken.seq} (${overtaken.type}) was accepted.`);
  }

  #checkChange({ run, before, state, records }, moment) {
    for (const { record, step, isFinished } of records)
      if (isFinished && step.type === "wait" && record.status === "succeeded")
        this.#checkWait(run, step, record, moment);
    const { cancelledBy } = state.progress;
    if (cancelledBy?.reason === "event" && before?.status !== "cancelled") {
      const isMeant = (event) => event.id === cancelledBy.id && this.#mayFollow(event, run);
      demand(this.#cancelling(run).some(isMeant), () => `${cancelledBy.id} is not meant to cancel ${run.id}.`);
      this.#world.note("run cancelled by an event");
      if (
        moment.delivering &&
        (before?.progress.step?.wakeAt ?? Number.POSITIVE_INFINITY) <= this.#world.timeline.now()
      )
        this.#world.note("timer held for a cancel");
    }
  }

  #checkWait(run, step, record, { number, delivering }) {
    const candidates = this.#awaited(run, step, record).filter((event) => this.#mayFollow(event, run));
    const taken = candidates.find((event) => event.id === record.output?.id);
    demand(record.output === null || taken, () => `${run.id} took ${record.output.id}, which is not for its wait.`);
    const isKnown = (event) => (delivering ? event.seq <= delivering.seq : event.born < number);
    const due = candidates.find((event) => isKnown(event) && this.#bindsWait(event, run));
    const isFirst = () =>
      taken.seq <= due.seq || candidates.some((each) => each.seq <= due.seq && occurredAfter(each, taken));
    demand(!due || (taken && isFirst()), () => `${run.id} passed over event ${due.seq} at ${record.id}.`);
    this.#world.note(taken ? "wait woken" : "wait timed out");
    if (taken?.seq < run.state.trigger.event?.seq) this.#world.note("wait woken by an event that came first");
  }

  #checkNoneIgnored(run, now) {
    const { status, deadline, progress } = run.state;
    if (!isActive(run.state) || now >= deadline || run.pending.size > 0) return;
    const isWaiting = status === "waiting" && progress.step.type === "wait";
    const step = isWaiting && run.definition.steps.find(({ id }) => id === progress.step.id);
    const meant = [
      ...this.#ending(run).filter((event) => this.#bindsNow(event, run)),
      ...(isWaiting ? this.#awaited(run, step, progress.step) : []).filter((event) => this.#bindsWait(event, run)),
    ];
    const ignored = meant.find((event) => event.pending.size === 0);
    demand(!ignored, () => `Event ${ignored.seq} (${ignored.type}) had no effect on ${run.id}.`);
  }

  /** The events that cancel or replace the run, if they come while it is active. */
  #ending(run) {
    const { automation, state } = run;
    const replaces = (event) => {
      // A run of an earlier version may have collected it.
      const standing = event.collectedIn.has(automation) ? undefined : event.standings.get(automation);
      const start =
        standing?.state === "active" && standing.definition.settings.overlap === "replace" && startBy(event, standing);
      // One that says when it occurred may be outdated by a third.
      return start && !start.fails && start.key === state.key && event.occurredAt === undefined;
    };
    return [...this.#cancelling(run), ...this.#all().filter(replaces)];
  }

  #cancelling({ definition, state }) {
    const [rule] = definition.settings.cancel_on ?? [];
    return rule ? this.#matching(rule, state.id, state.key) : [];
  }

  #awaited({ state, steps }, step, { position, wakeAt }) {
    const used = steps.slice(0, position).map(({ output }) => output?.id);
    return this.#matching(step, state.id, step.key ?? state.key).filter(
      ({ id, acceptedAt }) => !used.includes(id) && acceptedAt < (wakeAt ?? Number.POSITIVE_INFINITY),
    );
  }

  #matching(rule, runId, key) {
    return this.#all().filter(
      (event) => reaches(event, runId, key) && event.type === rule.event && passes(rule, event),
    );
  }

  #all() {
    return [...this.#world.history.events.values()];
  }

  /** Between transactions that were open together the order is open. A run that an event started counts from that event. */
  #mayFollow(event, run) {
    const own = run.state.trigger.event;
    return occurredAfter(event, own) ?? (own ? event.seq > own.seq : event.born >= run.began);
  }

  #cameAfter(event, run) {
    const own = run.state.trigger.event;
    return own && !isReplayed(run, this.#world.history.events) ? event.seq > own.seq : event.began > run.born;
  }

  /** It surely came while the run was active, and did not occur before the run's trigger. */
  #bindsNow(event, run) {
    const isInTime = event.acceptedAt < run.state.deadline && !(event.born <= run.retriedIn);
    // An upgrade's `cancel_on` applies from then on.
    if (event.began <= run.upgradedIn) return false;
    return isInTime && this.#cameAfter(event, run) && this.#mayFollow(event, run);
  }

  /** Retention keeps what a run may wait for, but not before the run has begun, or while it lies failed or cancelled. */
  #bindsWait(event, run) {
    const cameAfter = this.#cameAfter(event, run);
    const follows = occurredAfter(event, run.state.trigger.event) ?? cameAfter;
    return follows && ((cameAfter && run.retriedIn === undefined) || !this.#world.mayBePruned(event.acceptedAt));
  }
}

/** More than a renewed lease, or the end of its hold. */
function hasMoved({ before, state, records }) {
  const standing = ({ status, progress: { step, stepsEntered } }) =>
    `${status} ${stepsEntered} ${step?.attempts.length} ${step?.wakeAt}`;
  return standing(before) !== standing(state) || records.some(({ isFinished }) => isFinished);
}
