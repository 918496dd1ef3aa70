import { FIRST_WORKSPACE_ID } from "../../../src/store/store.ts";
import { addressOf, TOPIC } from "../messages.ts";
import { demand } from "./demand.ts";

/** A message with a topic is skipped just if its address has opted out or is over the cap, over all nodes. */
export class Topics {
  #world;
  #optedOut = new Set();
  /** By run and step: the address, and the time of the last attempt. */
  #messages = new Map();

  constructor(world) {
    this.#world = world;
  }

  /** What came before no longer has to count, though it still may. */
  clockJumps() {
    for (const each of this.#messages.values()) each.isVoid = true;
  }

  /** In the order of the entries, since one batch can both opt an address out and send to it. */
  committed({ entries, now }) {
    for (const { kind, event, before, run, finished } of entries) {
      if (event?.type.startsWith("belfry.topic.")) this.#noteChange(event);
      if (kind !== "run") continue;
      for (const record of finished)
        if (record.type === "email" && record.output?.skipped) this.#judge(run, record, record.output.skipped, now);
      const { step } = run.progress;
      if (step?.input?.topic && run.leaseUntil !== null && before?.leaseUntil == null)
        this.#judge(run, step, "sent", now);
    }
  }

  async finish({ recipients }) {
    const { items } = await recipients.optOuts(FIRST_WORKSPACE_ID, TOPIC, { limit: 10 });
    const readable = items.map(({ address }) => address);
    const shown = (address) => (this.#world.hasErasures && !readable.includes(address) ? null : address);
    const [stored, told] = [readable, [...this.#optedOut].map(shown)].map((all) => all.map(String).sort().join());
    demand(stored === told, () => `The opt-outs are ${stored}, and the events say ${told}.`);
  }

  #noteChange({ id, type, data: { address } }) {
    const isOut = type.endsWith("opted_out");
    demand(this.#optedOut.has(address) !== isOut, () => `${id} tells of no change.`);
    this.#optedOut[isOut ? "add" : "delete"](address);
  }

  #judge(run, record, outcome, now) {
    const { limit, perMs } = this.#world.cap;
    const [name, address] = [`${run.id} ${record.id}`, addressOf(record.input.to)];
    const counts = (each) => each?.address === address && each.at > now - perMs;
    const own = this.#messages.get(name);
    const others = [...this.#messages.values()].filter((each) => each !== own && counts(each));
    demand(
      this.#optedOut.has(address) === (outcome === "opted_out"),
      () => `${name} was ${outcome}, against its opt-out.`,
    );
    if (outcome === "capped")
      demand(others.length >= limit, () => `${name} was capped after ${others.length} of ${limit}.`);
    if (outcome !== "sent") return this.#world.note(`message ${outcome}`);
    demand(
      others.filter(({ isVoid }) => !isVoid).length < limit || own?.isVoid,
      () => `${name} is one too many for the cap of ${limit}.`,
    );
    if (counts(own) && others.length === limit - 1) this.#world.note("retry at the cap");
    this.#messages.set(name, { address, at: now });
  }
}
