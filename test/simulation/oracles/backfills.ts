import { isActive, shown } from "../history.ts";
import { demand } from "./demand.ts";

/** A node looks for backfills that others have left this often. */
const POLL_MS = 5000;

/** A backfill starts its period's occurrences in order, within its concurrency, none that has a good run, and goes on to its end. */
export class Backfills {
  #world;
  #all = new Map();

  constructor(world) {
    this.#world = world;
  }

  *due() {
    for (const { job, runs, movedAt } of this.#all.values()) {
      const isFree =
        this.#world.history.automations.get(job.automationId).state === "active" &&
        !runs.some(({ state }) => isActive(state));
      if (job.status === "running" && isFree)
        yield { at: movedAt + POLL_MS, pollMs: POLL_MS, what: `The next step of ${job.id}` };
    }
  }

  clockJumps(ms) {
    for (const each of this.#all.values()) each.movedAt += ms;
  }

  automationChanged({ id }, _before, { now }) {
    for (const each of this.#all.values()) if (each.job.automationId === id) each.movedAt = now;
  }

  backfillChanged(job, { now }) {
    const { runs = [] } = this.#all.get(job.id) ?? {};
    this.#all.set(job.id, { job, runs, movedAt: now });
    demand(job.started === runs.length, () => `${job.id} counts ${job.started} runs, and has ${runs.length}.`);
    if (job.status !== "finished") return;
    demand(job.started + job.skipped === job.total, () => `${job.id} finished before its end.`);
    if (job.started > 1) this.#world.note("backfill finished");
  }

  runChanged({ run, before, state }, { now, began, entries }) {
    const { backfill, scheduledAt: at } = state.trigger;
    if (backfill === undefined) return;
    const own = this.#all.get(backfill);
    own.movedAt = now;
    if (before) return;
    const { job, runs } = own;
    const name = `${run.id}, for ${shown(at)},`;
    const isInOrder =
      at >= job.from &&
      at < Math.min(job.to, job.createdAt) &&
      runs.every((each) => each.state.trigger.scheduledAt < at);
    demand(job.status === "running" && isInOrder, () => `${name} is out of its backfill's order.`);
    const active = runs.filter((each) => isActive(each.state) && each.retriedIn === undefined);
    demand(active.length < job.concurrency, () => `${name} is one too many at a time.`);
    demand(
      entries.some(({ remark }) => remark?.runId === run.id),
      () => `${name} is not in the tick log.`,
    );
    const twin = [...this.#world.history.runs.values()].find(
      ({ automation, state: other, retriedIn = -1 }) =>
        automation === run.automation &&
        other !== state &&
        other.key === state.key &&
        other.trigger.type === "schedule" &&
        other.trigger.scheduledAt === at &&
        !["failed", "expired"].includes(other.status) &&
        retriedIn < began &&
        !this.#world.mayBePruned(at),
    );
    demand(twin === undefined, () => `${name} repeats ${twin.id}.`);
    runs.push(run);
  }
}
