import { judgeResponse } from "../../src/core/steps/http/response.ts";
import { SECOND } from "../../src/core/time/units.ts";

const HEALTHY = { quick: 1 };
const TROUBLED = { quick: 12, slow: 2, late: 1, hanging: 1 };
const STATUSES = { 200: 14, 500: 4, 429: 1, 400: 1 };

/** Answers the actions. Each answer carries its request's number, so that a stored result can be traced to it. */
export class Endpoints {
  #world;
  #dice;
  #requests = 0;

  constructor(world, dice) {
    this.#world = world;
    this.#dice = dice;
  }

  answer(node, input) {
    const { timeline, faults } = this.#world;
    const dice = this.#dice;
    const request = ++this.#requests;
    const manner = dice.weighted(faults.areOver ? HEALTHY : TROUBLED);
    const status = faults.areOver ? 200 : Number(dice.weighted(STATUSES));
    const headers = status === 429 ? { "retry-after": String(dice.between(1, 600)) } : {};
    const body = { request, done: faults.areOver || dice.chance(0.5) };
    this.#world.tell("sent", { node, input, request });
    this.#world.note(`${manner} action`);
    faults.duringAction(node);
    return new Promise((resolve) => {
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
