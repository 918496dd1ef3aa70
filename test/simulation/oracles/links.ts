import { isDeepStrictEqual } from "node:util";
import { DAY } from "../../../src/core/time/units.ts";
import { keyOf } from "../endpoints.ts";
import { isActive } from "../history.ts";
import { LINKS, linksIn } from "../messages.ts";
import { demand } from "./demand.ts";

/** A step's links make one event between them, unless its run is cancelled, and the page tells the truth about it. */
export class Links {
  /** Every mail that has left. */
  mails = [];
  #world;
  /** By token: its run, step and label. */
  #links = new Map();
  /** By run, step and label. */
  #tokens = new Map();
  /** By run and step. */
  #answers = new Map();
  #endsAt = new Map();
  /** By run: its state as each entry of a transaction finds it. */
  #states = new Map();
  #wereCancelled = new Set();
  /** By event: the run that has acted on it. */
  #takers = new Map();
  #lateEvents = new Set();

  constructor(world) {
    this.#world = world;
  }

  sent({ input }) {
    if (input.subject === undefined) return;
    this.mails.push(input);
    const [, runId, step] = /^(\w+):(\w+)/.exec(keyOf(input));
    for (const { label, token } of linksIn(input)) {
      const name = `${runId} ${step} ${label}`;
      demand(
        /^\w{22}$/.test(token) && (this.#tokens.get(name) ?? token) === token,
        () => `The link ${name} left with another token.`,
      );
      demand((this.#links.get(token)?.name ?? name) === name, () => `The link ${name} has another's token.`);
      this.#tokens.set(name, token);
      this.#links.set(token, { name, runId, label, question: `${runId} ${step}` });
    }
  }

  committed({ entries, node, now }) {
    for (const { kind, event, before, run, finished } of entries) {
      if (event?.source.type === "link") this.#checkAnswer(event, node);
      if (kind !== "run") continue;
      this.#states.set(run.id, run);
      if (run.status === "cancelled") this.#wereCancelled.add(run.id);
      if (run.leaseUntil !== null && before?.leaseUntil == null)
        this.#endsAt.set(`${run.id} ${run.progress.step.id}`, Math.max(now + 30 * DAY, run.deadline));
      const { retriedIn, upgradedIn } = this.#world.history.runs.get(run.id);
      if ((retriedIn ?? upgradedIn) !== undefined) continue;
      for (const id of [run.progress.cancelledBy?.id, ...finished.map(({ output }) => output?.id)])
        this.#takers.set(id, run.id);
    }
  }

  acknowledged({ type, token }, { state, answer } = {}) {
    if (type !== "use") return;
    const { name, runId, question } = this.#links.get(token);
    if (this.#world.history.runs.get(runId).isRemoved) return;
    const [event, endsAt] = [this.#answers.get(question), this.#endsAt.get(question)];
    const hasEnded = this.#world.mayBePruned(endsAt - this.#world.retentionMs - 1);
    const isTrue = {
      answered:
        event !== undefined &&
        answer?.eventId === event.id &&
        isDeepStrictEqual(LINKS[answer.link.label].data, event.data),
      withdrawn: this.#wereCancelled.has(runId),
      expired: hasEnded,
      unknown: hasEnded,
    }[state];
    demand(isTrue, () => `The page of the link ${name} says that it is ${state}.`);
    this.#world.note(answer?.isLate ? "link used too late" : `link ${state}`);
    if (answer?.isLate) this.#lateEvents.add(answer.eventId);
    else if (answer && event.type !== "ordered")
      demand(event.foundActive, () => `Nothing could take ${event.id}, and its page does not say so.`);
  }

  finish() {
    for (const { id, key } of this.#answers.values()) {
      if (!this.#takers.has(id)) continue;
      demand(
        !this.#lateEvents.has(id),
        () => `${this.#takers.get(id)} took ${id}, whose page said that it came too late.`,
      );
      this.#world.note(key === null ? "link answered a run without a key" : "link answered its run");
    }
  }

  #checkAnswer(event, node) {
    const { name: runId, step } = event.source;
    const question = `${runId} ${step}`;
    const run = this.#states.get(runId);
    const isAsked = [...node.requests].some(({ token }) => {
      const link = this.#links.get(token);
      return (
        link?.question === question && isDeepStrictEqual(LINKS[link.label], { type: event.type, data: event.data })
      );
    });
    demand(isAsked && event.key === run.key, () => `${event.id} is not what a link of ${question} was used for.`);
    demand(!this.#answers.has(question), () => `${question} has a second answer.`);
    demand(run.status !== "cancelled", () => `A link of the cancelled run ${runId} made an event.`);
    demand(event.acceptedAt < this.#endsAt.get(question), () => `A link of ${question} worked after its end.`);
    this.#answers.set(question, { ...event, foundActive: isActive(run) });
  }
}
