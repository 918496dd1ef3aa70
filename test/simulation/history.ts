export const isActive = ({ status }) => ["queued", "running", "waiting"].includes(status);
export const isAction = ({ type }) => ["http", "email"].includes(type);
export const shown = (instant) => (Number.isFinite(instant) ? new Date(instant).toISOString() : String(instant));

/** All that was ever committed, whatever retention has removed since. It tells the oracles of each change. */
export class History {
  automations = new Map();
  runs = new Map();
  /** The runs that are active, or await a result. */
  open = new Set();
  events = new Map();
  jobs = new Map();
  /** The dates in the one calendar. */
  calendar = [];
  /** Its earlier dates, each with the number of the transaction that replaced them. */
  #formerCalendars = [];
  transactions = [];
  #tell;

  constructor(tell) {
    this.#tell = tell;
  }

  automationNamed(name) {
    return [...this.automations.values()].find((each) => each.name === name && each.state !== "deleted");
  }

  activeRunsOf(automation) {
    return [...this.open].filter((run) => run.automation === automation && isActive(run.state));
  }

  /** A batch that was open during an edit of the calendar counts as before or after it, so `check` must pass with one. */
  checkWithCalendar({ began }, check) {
    for (const { dates } of this.#formerCalendars.filter(({ until }) => until >= began)) {
      try {
        return check(dates);
      } catch {
        // A later one may fit.
      }
    }
    check(this.calendar);
  }

  add({ node, began, entries }, now) {
    const transaction = { number: this.transactions.length, began, node, now, entries };
    this.transactions.push(transaction);
    for (const { job } of entries) if (job) job.born = this.jobs.get(job.id)?.born ?? transaction.number;
    for (const entry of entries) this.#apply(entry, transaction);
    this.#tell("committed", transaction);
  }

  #apply(entry, transaction) {
    switch (entry.kind) {
      case "version":
        this.#automation(entry.id).versions[entry.version] = entry.definition;
        break;
      case "automation": {
        const { id, name, state, version } = entry.automation;
        const automation = this.#automation(id);
        const before = { ...automation };
        Object.assign(automation, { name, state, version, definition: automation.versions[version] });
        if (version !== before.version) automation.publishedIn = transaction.number;
        this.#tell("automationChanged", automation, before, transaction);
        break;
      }
      case "run": {
        const moment = asOf(
          transaction,
          this.events.get(entry.moment?.seq),
          this.#automation(entry.run.automationId),
          entry,
        );
        this.#tell("runChanged", this.#change(entry, moment), moment);
        break;
      }
      case "collected":
        this.events.get(entry.seq).collectedIn.add(this.runs.get(entry.runId).automation);
        this.#tell("eventCollected", this.runs.get(entry.runId), this.events.get(entry.seq), transaction);
        break;
      case "run removed": {
        const run = this.runs.get(entry.id);
        this.#tell("runRemoved", run, transaction);
        Object.assign(run, { isRemoved: true, state: { ...run.state, leaseUntil: null } });
        this.open.delete(run);
        break;
      }
      case "event removed":
        this.#tell("eventRemoved", this.events.get(entry.seq), transaction);
        this.events.get(entry.seq).isRemoved = true;
        break;
      case "item":
        this.#tell("itemCounted", entry, transaction);
        break;
      case "tick":
        this.#tell("tickLogged", this.#automation(entry.id), entry.tick, transaction);
        break;
      case "schedule":
        for (const { automationId } of [entry.schedule ?? entry.stored ?? []].flat())
          this.#tell("scheduleChanged", this.#automation(automationId), entry, transaction);
        break;
      case "backfill":
        this.#tell("backfillChanged", entry.backfill, transaction);
        break;
      case "rewind":
        this.#tell("rewound", this.#automation(entry.id), entry, transaction);
        break;
      case "shortened":
        this.#tell("stretchShortened", this.#automation(entry.id), entry.stretch, transaction);
        break;
      case "event": {
        const { number: born, began, node } = transaction;
        const standings = new Map(
          [...this.automations.values()].map((each) => [each, { ...each, isUnread: !node.canRead(each.version) }]),
        );
        // An event may count as accepted before a version that went live while its transaction was open.
        const isOffered = ({ id }) =>
          transaction.entries.some(
            (each) => each.kind === "offer" && each.seq === entry.event.seq && each.automationId === id,
          );
        for (const each of standings.keys()) if (each.publishedIn >= began && !isOffered(each)) standings.delete(each);
        this.events.set(entry.event.seq, {
          ...entry.event,
          born,
          began,
          standings,
          pending: new Set(),
          collectedIn: new Set(),
        });
        break;
      }
      case "delivery":
        if (entry.isStart && !entry.isAdded)
          chooseVersion(this.events.get(entry.seq), this.#automation(entry.automationId));
        for (const owner of [this.events.get(entry.seq), this.runs.get(entry.runId)])
          owner?.pending[entry.isAdded ? "add" : "delete"](entry.id);
        break;
      case "calendar":
        this.#formerCalendars.push({ dates: this.calendar, until: transaction.number });
        this.calendar = entry.dates;
        this.#tell("calendarChanged", entry.dates, transaction);
        break;
      case "connection":
        this.#tell("connectionChanged", entry, transaction);
        break;
      case "job":
        this.jobs.set(entry.job.id, entry.job);
    }
  }

  #automation(id) {
    if (!this.automations.has(id)) this.automations.set(id, { id, state: "draft", versions: [] });
    return this.automations.get(id);
  }

  #change({ before: read, run: state, finished }, transaction) {
    const { id } = state;
    if (!this.runs.has(id)) {
      const automation = this.#automation(state.automationId);
      const definition = automation.versions[state.version];
      this.runs.set(id, {
        id,
        automation,
        definition,
        born: transaction.number,
        began: transaction.began,
        order: this.runs.size,
        steps: [],
        pending: new Set(),
      });
    }
    const run = this.runs.get(id);
    const before = run.state;
    run.state = state;
    if (before && before.version !== state.version) {
      run.definition = run.automation.versions[state.version];
      run.upgradedIn = transaction.number;
    }
    if (before && isActive(before) && !isActive(state)) run.endedIn = transaction.number;
    if (before && !isActive(before) && isActive(state)) run.retriedIn = transaction.number;
    // The transactions in which it came to the step that it was at before this change, and to the one it is at now.
    run.wasAtStepSince = run.atStepSince;
    if (state.progress.stepsEntered !== before?.progress.stepsEntered) run.atStepSince = transaction.number;
    run.steps.push(...finished);
    if (isActive(state) || state.leaseUntil !== null) this.open.add(run);
    else this.open.delete(run);
    // A superseded entry is an earlier failure that only moves into the history.
    const records = [...finished.filter(({ isSuperseded }) => !isSuperseded), state.progress.step ?? []]
      .flat()
      .map((record) => ({
        record,
        step: run.definition.steps.find((step) => step.id === record.id),
        earlier: before?.progress.step?.position === record.position ? before.progress.step : undefined,
        isFinished: finished.includes(record),
      }));
    return { run, read, before, state, records };
  }
}

/** A node that cannot read the live version leaves the choice of version to the node that delivers. */
function chooseVersion(event, automation) {
  const standing = event.standings.get(automation);
  if (standing?.isUnread) Object.assign(standing, { version: automation.version, definition: automation.definition });
}

/** The part of a transaction that delivers an event, which counts as done when the event was accepted. */
function asOf(transaction, event, automation, { moment, before, run }) {
  if (event === undefined) return transaction;
  if (moment.kind === "start") chooseVersion(event, automation);
  // An event that was emitted late can count as accepted before the run came to its wait.
  const isOffered = before?.progress.inbox?.collector?.heardUpTo < event.seq && before.progress.step !== null;
  const isListening = moment.kind !== "start" && before?.progress.step?.listening;
  const isWoken = (isOffered || isListening) && run.progress.cancelledBy === undefined;
  const at = Math.max(event.acceptedAt, isWoken ? before.progress.step.startedAt : 0);
  return {
    ...transaction,
    now: Math.min(transaction.now, at),
    delivering: event,
    isCatchUp: moment.kind === "catch_up",
    // A skipped event starts its run in the delivery of a cancel.
    isRebooking: moment.kind !== "start" && before === undefined,
  };
}

/** The automation as it stood at that moment. An event that is offered again meets it as it is. */
export function standingOf(automation, { delivering, isRebooking }) {
  return (!isRebooking && delivering?.standings.get(automation)) || automation;
}

/** The operators' orders that a transaction may have carried out on a run. */
export function ordersFor(run, action, { node, entries }) {
  const single = [...node.requests].filter(({ type, id }) => type === "operate" && id === run.id);
  const bulk = entries.flatMap(({ job }) => (job?.filter.automationId === run.automation.id ? job : []));
  // A job wakes a run only at the step where it counted it.
  const counted = bulk.filter(({ born }) => action !== "wake" || run.wasAtStepSince < born);
  return [...single, ...counted].filter((order) => order.action === action);
}
