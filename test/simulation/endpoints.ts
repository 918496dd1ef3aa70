import { stoppedBy, UNKNOWN_LIMIT } from "../../src/core/steps/action.ts";
import { judgeResponse } from "../../src/core/steps/http/response.ts";
import { SECOND } from "../../src/core/time/units.ts";
import { KEYS } from "./definitions.ts";
import { randomPage } from "./lists.ts";

const HEALTHY = { quick: 1 };
const TROUBLED = { quick: 12, slow: 2, late: 1, hanging: 1 };
const STATUSES = { 200: 14, 500: 4, 429: 1, 400: 1 };

/** A mail gives its step's key only if its id ends in the domain of a connection's sender. */
export const keyOf = ({ headers, message_id }) =>
  headers?.["idempotency-key"] ?? message_id.replace(/<(\w+)\.([\w.]+)@sender.*/, "$1:$2");

/** A page after the first has its number at the end of its key. */
export const stepKeyOf = (input) => keyOf(input).replace(/:\d+$/, "");

/** Answers the actions. Each answer carries its request's number, so that a stored result can be traced to it. */
export class Endpoints {
  #world;
  #dice;
  #requests = 0;
  /** By idempotency key: whether every attempt fails while the faults last. */
  #isDown = new Map();

  constructor(world, dice) {
    this.#world = world;
    this.#dice = dice;
  }

  answer(node, input, signal) {
    const { timeline, faults } = this.#world;
    const dice = this.#dice;
    const request = ++this.#requests;
    const manner = dice.weighted(faults.areOver ? HEALTHY : TROUBLED);
    const key = keyOf(input);
    if (!this.#isDown.has(key)) this.#isDown.set(key, dice.chance(0.15));
    const status = faults.areOver ? 200 : this.#isDown.get(key) ? 500 : Number(dice.weighted(STATUSES));
    const headers = status === 429 ? { "retry-after": String(dice.between(1, 600)) } : {};
    const body = { request, done: faults.areOver || dice.chance(0.5) };
    const page = randomPage(dice, { url: input.url, request, keys: KEYS });
    Object.assign(headers, page?.headers);
    Object.assign(body, page?.body);
    this.#world.tell("sent", { node, input, request, body, headers });
    this.#world.note(`${manner} action`);
    faults.duringAction(node);
    return new Promise((resolve) => {
      signal.onabort = () => resolve(stoppedBy(signal, UNKNOWN_LIMIT.withKey));
      if (manner === "hanging") return;
      const ms = {
        quick: dice.pick([0, 0, 40, 300]),
        slow: dice.between(SECOND, 5 * SECOND),
        late: dice.between(9 * SECOND, 20 * SECOND),
      }[manner];
      timeline.after(ms, () => resolve(judgeResponse({ status, headers, body }, timeline.now())));
    });
  }
}
