export const isActive = ({ status }) => ["queued", "running", "waiting"].includes(status);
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

  add(node, now, entries) {
    const transaction = { number: this.transactions.length, node, now, entries };
    this.transactions.push(transaction);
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
        this.#tell("automationChanged", automation, before, transaction);
        break;
      }
      case "runs":
        // Runs that are saved together changed together, so none is judged before all are known.
        for (const change of entry.changes.map((each) => this.#change(each, transaction))) {
          this.#tell("runChanged", change, transaction);
        }
        break;
      case "tick":
        this.#tell("tickLogged", this.#automation(entry.id), entry.tick, transaction);
        break;
      case "event":
        this.events.set(entry.event.seq, { ...entry.event, born: transaction.number, isDone: !entry.event.delivery });
        break;
      case "delivery":
        this.events.get(entry.seq).isDone = entry.isDone;
        break;
      case "calendar":
        this.calendar = entry.dates;
        this.#tell("calendarChanged", entry.dates, transaction);
        break;
      case "job":
        this.jobs.set(entry.job.id, entry.job);
    }
  }

  #automation(id) {
    if (!this.automations.has(id)) this.automations.set(id, { id, state: "draft", versions: [] });
    return this.automations.get(id);
  }

  #change({ run: state, finished }, transaction) {
    const { id } = state;
    if (!this.runs.has(id)) {
      const automation = this.#automation(state.automationId);
      const { definition } = automation;
      this.runs.set(id, { id, automation, definition, born: transaction.number, order: this.runs.size, steps: [] });
    }
    const run = this.runs.get(id);
    const before = run.state;
    run.state = state;
    run.steps.push(...finished);
    if (isActive(state) || state.leaseUntil !== null) this.open.add(run);
    else this.open.delete(run);
    const records = [...finished, state.progress.step ?? []].flat().map((record) => ({
      record,
      step: run.definition.steps.find((step) => step.id === record.id),
      earlier: before?.progress.step?.position === record.position ? before.progress.step : undefined,
      isFinished: finished.includes(record),
    }));
    return { run, before, state, records };
  }
}

/** The operators' orders that a transaction may have carried out on a run. */
export function ordersFor(run, action, { node, entries }) {
  const single = [...node.requests].filter(({ type, id }) => type === "operate" && id === run.id);
  const bulk = entries.flatMap(({ job }) => (job?.filter.automationId === run.automation.id ? job : []));
  return [...single, ...bulk].filter((order) => order.action === action);
}
