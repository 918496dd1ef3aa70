import { SLACK_MS } from "../../../src/core/schedule/keyed-plan.ts";
import { SECOND } from "../../../src/core/time/units.ts";
import { demand } from "./demand.ts";
import { attemptsOf } from "./timing.ts";

const USUAL_CONCURRENCY = 3;

/** A connection's concurrency and rate hold over all automations and nodes, and so does a Retry-After from it. */
export class Connections {
  #world;
  #caps = new Map();
  /** Each with the number of the transaction that replaced it. A batch that was open then may count as before that. */
  #formerCaps = [];
  #rates = new Map();
  /** By request: how long its answer asked to wait. */
  #askedMs = new Map();
  #starts = [];
  #holds = [];

  constructor(world) {
    this.#world = world;
  }

  sent({ request, headers }) {
    this.#askedMs.set(request, Number(headers["retry-after"] ?? 0) * SECOND);
  }

  /** What came before no longer has to hold an attempt back, though it still may. */
  clockJumps() {
    for (const each of [...this.#starts, ...this.#holds]) each.isVoid = true;
  }

  /** From when the run's connection is sure to let one more attempt start. */
  roomAt(run) {
    const name = connectionOf(run);
    const counts = (each) => each.name === name && each.at <= this.#world.timeline.now() + SLACK_MS;
    const rate = this.#rates.get(name)?.rate;
    const starts = this.#starts.filter((each) => each.name === name);
    const inTheWay = rate ? starts.slice(0, Math.max(0, starts.length - rate.limit + 1)).filter(counts) : [];
    return Math.max(
      0,
      ...inTheWay.map(({ at }) => at + rate.perMs),
      ...this.#holds.filter(counts).map(({ until }) => until),
    );
  }

  connectionChanged({ name, concurrency, rate }, { number }) {
    this.#rates.set(name, { rate, since: number });
    if (this.#caps.has(name)) this.#formerCaps.push({ name, cap: this.#caps.get(name), until: number });
    this.#caps.set(name, concurrency ?? USUAL_CONCURRENCY);
  }

  /** Whether the step that a run is at has to wait for its connection. */
  holdsBack(run) {
    const name = connectionOf(run);
    return name !== undefined && this.#inFlight(name) >= this.#caps.get(name);
  }

  runChanged({ run, state, records }, transaction) {
    const { began } = transaction;
    for (const each of records) this.#noteHold(run, each, transaction);
    const name = connectionOf(run);
    if (name === undefined) return;
    if (state.status === "queued" && this.holdsBack(run)) this.#world.note("message waits for its connection");
    const { record, earlier } = records.at(-1);
    if (attemptsOf(record) === (earlier ? attemptsOf(earlier) : 0)) return;
    const former = this.#formerCaps.filter((each) => each.name === name && each.until >= began);
    const [count, cap] = [this.#inFlight(name), Math.max(this.#caps.get(name), ...former.map((each) => each.cap))];
    demand(count <= cap, () => `With ${run.id}, ${count} messages go through ${name}, and the cap is ${cap}.`);
    this.#judgeStart(run, name, transaction);
  }

  #noteHold({ definition }, { record, earlier }, { now, began, number }) {
    const name = definition.steps.find(({ id }) => id === record.id)?.connection;
    const settled = earlier?.attempts.at(-1)?.status === "running" && record.attempts[earlier.attempts.length - 1];
    const ms = this.#askedMs.get(Number(/"request":(\d+)/.exec(settled?.error?.message ?? "")?.[1]));
    if (name !== undefined && ms > 0) this.#holds.push({ name, at: now, until: now + ms, began, number });
  }

  /** Saving a connection ends its hold, and may change its rate. */
  #judgeStart({ id }, name, { now, began }) {
    const { rate, since } = this.#rates.get(name);
    const counts = (each) => each.name === name && each.began > since && !each.isVoid;
    const hold = this.#holds.find((each) => counts(each) && each.number < began && each.until > now);
    demand(
      hold === undefined,
      () => `${id} sent through ${name} ${hold.until - now} ms before a Retry-After was over.`,
    );
    this.#starts.push({ name, at: now, began });
    if (!rate) return;
    const count = this.#starts.filter((each) => counts(each) && each.at > now - rate.perMs).length;
    demand(count <= rate.limit, () => `With ${id}, ${count} messages began through ${name} within its rate's period.`);
  }

  #inFlight(name) {
    const isInFlight = ({ progress }) => progress.step?.attempts.at(-1)?.status === "running";
    return [...this.#world.history.open].filter((run) => isInFlight(run.state) && connectionOf(run) === name).length;
  }
}

function connectionOf({ definition, state }) {
  return definition.steps.find(({ id }) => id === state.progress.step?.id)?.connection;
}
