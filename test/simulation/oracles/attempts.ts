import { keyOf, stepKeyOf } from "../endpoints.ts";
import { withoutTokens } from "../messages.ts";
import { demand } from "./demand.ts";

/**
 * Each request that leaves is a committed attempt, with its step's key and content. An attempt gets the
 * result of its own request or none, and is interrupted only if something happened to its node.
 */
export class Attempts {
  #world;
  /** By idempotency key: the content, and the attempts in order. */
  #steps = new Map();
  #unsettled = new Set();

  constructor(world) {
    this.#world = world;
  }

  /** Whether a node waits for an answer, and so needs its timers. */
  get areUnderWay() {
    return [...this.#unsettled].some(({ node, request }) => node.isAwake && request !== undefined);
  }

  disturbed(node) {
    for (const claim of this.#unsettled) claim.isExcused ||= node === undefined || node === claim.node;
  }

  runChanged({ records, state }, { node }) {
    for (const { record } of records) {
      if (record.attempts.length === 0) continue;
      const key = stepKeyOf(record.input);
      if (!this.#steps.has(key))
        this.#steps.set(key, { content: withoutTokens(JSON.stringify(record.input)), claims: [] });
      const { claims } = this.#steps.get(key);
      for (const [index, attempt] of record.attempts.entries()) {
        const number = index + (record.attemptsDropped ?? 0);
        if (number === claims.length) this.#claim(key, claims, node);
        // A node gives up its attempt's result once an upgrade has made the run unreadable to it.
        claims[number].isExcused ||= !claims[number].node.canRead(state.version);
        if (attempt.status !== claims[number].status) this.#settle(claims[number], attempt, record);
      }
    }
  }

  sent({ node, input, request }) {
    const key = stepKeyOf(input);
    const step = this.#steps.get(key);
    const claim = step?.claims.findLast((each) => each.node === node);
    demand(claim && claim.request === undefined, () => `${node.name} sent ${key} without a committed attempt.`);
    // Later pages differ from the first, and have their own oracle.
    demand(
      key !== keyOf(input) || withoutTokens(JSON.stringify(input)) === step.content,
      () => `${claim.name} has other content than the first.`,
    );
    claim.request = request;
  }

  #claim(key, claims, node) {
    const name = `Attempt ${claims.length + 1} of ${key}`;
    demand(claims.at(-1)?.status !== "running", () => `${name} began beside the one before.`);
    const claim = { name, node, status: "running", isExcused: !node.isServing };
    claims.push(claim);
    this.#unsettled.add(claim);
  }

  #settle(claim, { status, error }, { output }) {
    demand(claim.status === "running", () => `${claim.name} was ${claim.status}, and is now ${status}.`);
    claim.status = status;
    this.#unsettled.delete(claim);
    this.#world.note(`attempt ${status}`);
    if (status === "interrupted") {
      demand(claim.isExcused, () => `${claim.name} was interrupted on a healthy node.`);
      if (claim.request !== undefined && !claim.node.isDead) this.#world.note("attempt taken from a living node");
      return;
    }
    const answered = error ? /"request":(\d+)/.exec(error.message)?.[1] : output?.body?.request;
    demand(
      claim.request !== undefined && Number(answered ?? claim.request) === claim.request,
      () => `${claim.name} is request ${claim.request}, but took the stale result of request ${answered}.`,
    );
  }
}
