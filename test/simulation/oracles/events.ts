import { passes } from "../definitions.ts";
import { isActive } from "../history.ts";
import { demand } from "./demand.ts";

const LONGEST_CHAIN = 10;

/** Each event cancels, wakes and starts just the runs that it is meant for, and each emit and alert is sent once. */
export class Events {
  #world;
  #byKey = new Map();
  #starts = new Set();
  /** By run: how many events it has yet to send in this transaction. */
  #owed = new Map();
  #changes = [];

  constructor(world) {
    this.#world = world;
  }

  runChanged(change) {
    this.#changes.push(change);
  }

  /** A run can be saved before or after the event that concerns it, so both are judged with the whole transaction. */
  committed(transaction) {
    const { events, open } = this.#world.history;
    const delivered = new Set();
    for (const entry of transaction.entries) {
      const event = events.get(entry.event?.seq ?? entry.seq);
      if (entry.kind === "event") this.#accept(event);
      if (event?.isDone) delivered.add(event);
      if (entry.kind === "delivery") this.#world.note("event delivered late");
    }
    for (const change of this.#changes.splice(0)) this.#checkChange(change, transaction);
    for (const event of delivered) this.#checkStarts(event, transaction);
    for (const run of open) this.#checkNoneIgnored(run, transaction.now);
    for (const [id, count] of this.#owed)
      demand(count === 0, () => `${id} sent ${Math.abs(count)} too ${count < 0 ? "many" : "few"} events.`);
    this.#owed.clear();
  }

  #accept(event) {
    if (event.key !== null) this.#byKey.set(event.key, [...(this.#byKey.get(event.key) ?? []), event]);
    const sender = event.source.type === "run" ? event.source.name : event.data.run_id;
    if (sender) this.#owe(sender, -1);
  }

  #owe(id, count) {
    this.#owed.set(id, (this.#owed.get(id) ?? 0) + count);
  }

  #checkChange({ run, before, state, records }, transaction) {
    const { events } = this.#world.history;
    if (before === undefined && state.trigger.event) {
      const event = events.get(state.trigger.event.seq);
      const start = `${event.seq} ${run.automation.id}`;
      demand(!this.#starts.has(start), () => `Event ${event.seq} started ${run.automation.name} twice.`);
      demand(isTriggeredBy(run.automation, event), () => `Event ${event.seq} is not meant to start ${run.id}.`);
      this.#starts.add(start);
    }
    const mayHaveFailedAgain = state.status === "failed" && before?.status === "failed" && before.leaseUntil === null;
    if (["failed", "expired"].includes(state.status) && state.status !== before?.status) this.#owe(run.id, 1);
    else if (mayHaveFailedAgain && this.#owed.get(run.id) < 0) this.#owe(run.id, 1);

    for (const { record, step, isFinished } of records) {
      if (isFinished && step.type === "emit") this.#owe(run.id, 1);
      if (isFinished && step.type === "wait" && record.status === "succeeded") this.#checkWait(run, step, record);
    }
    const { cancelledBy } = state.progress;
    if (cancelledBy?.reason === "event" && before?.status !== "cancelled") {
      const isMeant = (event) => event.id === cancelledBy.id && mayFollow(event, run);
      demand(this.#cancelling(run).some(isMeant), () => `${cancelledBy.id} is not meant to cancel ${run.id}.`);
      this.#world.note("run cancelled by an event");
    }
    if (before && !isActive(before) && isActive(state)) run.retriedAt = transaction.now;
  }

  #checkWait(run, step, record) {
    const candidates = this.#awaited(run, step, record);
    const taken = candidates.find((event) => event.id === record.output?.id && mayFollow(event, run));
    demand(record.output === null || taken, () => `${run.id} took ${record.output.id}, which is not for its wait.`);
    const due = candidates.find((event) => this.#binds(event, run));
    demand(!due || taken?.seq <= due.seq, () => `${run.id} passed over event ${due.seq} at ${record.id}.`);
    this.#world.note(taken ? "wait woken" : "wait timed out");
  }

  #checkStarts(event, { entries }) {
    for (const automation of this.#world.history.automations.values()) {
      if (automation.state !== "active" || !isTriggeredBy(automation, event)) continue;
      const isSkipped = ({ seq, automationId, outcome }) =>
        seq === event.seq && automationId === automation.id && outcome === "overlap";
      demand(
        this.#starts.has(`${event.seq} ${automation.id}`) ||
          (automation.definition.settings.overlap === "skip" &&
            entries.some(({ effects }) => effects?.some(isSkipped))),
        () => `Event ${event.seq} started no run of ${automation.name}.`,
      );
    }
  }

  #checkNoneIgnored(run, now) {
    const { status, deadline, progress } = run.state;
    if (!isActive(run.state) || now >= deadline) return;
    const isWaiting = status === "waiting" && progress.step.type === "wait";
    const step = isWaiting && run.definition.steps.find(({ id }) => id === progress.step.id);
    const meant = [...this.#cancelling(run), ...(isWaiting ? this.#awaited(run, step, progress.step) : [])];
    const ignored = meant.find((event) => event.isDone && this.#binds(event, run));
    demand(!ignored, () => `Event ${ignored.seq} (${ignored.type}) had no effect on ${run.id}.`);
  }

  #cancelling({ definition, state }) {
    const [rule] = definition.settings.cancel_on ?? [];
    return rule ? this.#matching(rule, state.key) : [];
  }

  #awaited({ state, steps }, step, { position, wakeAt }) {
    const used = steps.slice(0, position).map(({ output }) => output?.id);
    return this.#matching(step, step.key ?? state.key).filter(
      ({ id, acceptedAt }) => !used.includes(id) && acceptedAt < (wakeAt ?? Number.POSITIVE_INFINITY),
    );
  }

  #matching(rule, key) {
    return (this.#byKey.get(key) ?? []).filter((event) => event.type === rule.event && passes(rule, event));
  }

  /** It surely came after the run, and retention cannot have removed it while the run lay failed or cancelled. */
  #binds(event, run) {
    return event.born > run.born && !(run.retriedAt - event.acceptedAt > this.#world.retentionMs);
  }
}

/** Within one transaction the order is open. A run that an event started counts from that event. */
function mayFollow(event, { born, state: { trigger } }) {
  return trigger.event ? event.seq > trigger.event.seq : event.born >= born;
}

function isTriggeredBy({ name, definition: { trigger } }, event) {
  const isOwnAlert = event.type.startsWith("belfry.") && event.lineage.includes(name);
  const isMeant = trigger.type === "event" && trigger.event.includes(event.type) && passes(trigger, event);
  return isMeant && !isOwnAlert && event.lineage.length < LONGEST_CHAIN;
}
