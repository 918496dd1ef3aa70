import { msOf } from "../definitions.ts";
import { demand } from "./demand.ts";
import { attemptsOf } from "./timing.ts";

/** Concurrency and rate hold over all nodes, by the live version's settings. */
export class Throttles {
  #world;
  /** By automation: when its attempts began. */
  #starts = new Map();
  /** Those of them that began under the present rate, and that the clock has never left a period behind. */
  #windows = new Map();

  constructor(world) {
    this.#world = world;
  }

  /** From when an automation is sure to have room for one more attempt. */
  roomAt(automation) {
    const { concurrency, rate } = automation.definition.settings;
    if (this.#inFlight(automation) >= concurrency) return Number.POSITIVE_INFINITY;
    const starts = this.#starts.get(automation) ?? [];
    const inTheWay = rate ? starts.slice(0, Math.max(0, starts.length - rate.limit + 1)) : [];
    return inTheWay.length > 0 ? Math.max(...inTheWay) + msOf(rate.per) : 0;
  }

  automationChanged(automation, before) {
    const rateOf = ({ definition }) => JSON.stringify(definition?.settings.rate);
    if (rateOf(automation) !== rateOf(before)) this.#windows.delete(automation);
  }

  clockJumps() {
    for (const automation of this.#windows.keys()) this.#window(automation);
  }

  *marks() {
    for (const [{ name }, window] of this.#windows) yield { at: Math.max(...window), what: `The rate of ${name}` };
  }

  rewound(automation, { ahead }, { now }) {
    for (const starts of [this.#starts, this.#windows].filter((each) => each.has(automation))) {
      starts.set(
        automation,
        starts.get(automation).map((at) => (at > ahead ? now : at)),
      );
    }
  }

  runChanged({ run: { id, automation }, records }, { now }) {
    if (!records.some(({ record, earlier }) => attemptsOf(record) > (earlier ? attemptsOf(earlier) : 0))) return;
    const { concurrency, rate } = automation.definition.settings;
    this.#starts.set(automation, [...(this.#starts.get(automation) ?? []), now]);
    if (concurrency) {
      const count = this.#inFlight(automation);
      demand(count <= concurrency, () => `With ${id}, ${count} actions are in flight, and the cap is ${concurrency}.`);
    }
    if (rate) {
      const count = this.#window(automation).push(now);
      demand(count <= rate.limit, () => `With ${id}, ${count} actions began in ${rate.per}, not ${rate.limit}.`);
    }
  }

  #window(automation) {
    const since = this.#world.timeline.now() - msOf(automation.definition.settings.rate.per);
    const window = (this.#windows.get(automation) ?? []).filter((at) => at > since);
    this.#windows.set(automation, window);
    return window;
  }

  #inFlight(automation) {
    const isInFlight = ({ progress }) => progress.step?.attempts.at(-1)?.status === "running";
    return [...this.#world.history.open].filter((run) => run.automation === automation && isInFlight(run.state)).length;
  }
}
