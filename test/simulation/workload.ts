import { InvalidInput, Refusal } from "../../src/core/problem.ts";
import { SECOND } from "../../src/core/time/units.ts";
import { StoreUnavailable, FIRST_WORKSPACE_ID as WORKSPACE } from "../../src/store/store.ts";
import { KEYS, NAMES, randomDefinition } from "./definitions.ts";
import { CALENDAR, randomDates } from "./schedules.ts";

const MOVES = [12, 24, 24, 48];
const WEIGHTS = {
  start: 9,
  send: 11,
  repeat: 3,
  operate: 6,
  bulk: 1.5,
  publish: 2,
  pause: 2,
  remove: 0.4,
  calendar: 2,
  fault: 4,
};
/** More events than one commit delivers. */
const FLOOD = 2000;

/** What callers, operators and authors do. A request is plain data, so that the oracles can read it. */
export class Workload {
  isOver = false;
  #world;
  #dice;
  #weights;
  #repeatable = [];
  #serial = 0;

  constructor(world, dice) {
    this.#world = world;
    this.#dice = dice;
    this.#weights = dice.skewed(WEIGHTS, [0.2, 1, 1, 5]);
  }

  begin() {
    this.#editCalendar();
    this.#world.timeline.after(1, () => {
      for (const name of NAMES) this.#publish(name);
      this.#moveLater(this.#dice.pick(MOVES));
    });
  }

  /** Gives whether every automation is paused already. */
  pauseAll() {
    const active = [...this.#world.history.automations.values()].filter(({ state }) => state === "active");
    for (const { name } of active) this.#ask({ type: "state", name, state: "paused" });
    return active.length === 0;
  }

  #moveLater(left) {
    const { timeline, pace, progress } = this.#world;
    const dice = this.#dice;
    const toNextDue = Math.min(progress.nextDueAt - timeline.now(), pace.periodMs);
    const gaps = {
      none: 0,
      short: dice.between(1, 2 * SECOND),
      long: dice.between(0, pace.periodMs),
      // Races happen where a request meets a tick, a wake time or a deadline.
      aimed: Math.max(0, toNextDue + dice.pick([-SECOND, -1, 0, 0, 1])),
    };
    timeline.after(gaps[dice.weighted({ none: 3, short: 2, long: 3, aimed: 2 })], () => {
      this.#move();
      if (left > 1) this.#moveLater(left - 1);
      else this.isOver = true;
    });
  }

  #move() {
    const { history, faults, timeline, pace } = this.#world;
    const dice = this.#dice;
    const name = dice.pick(NAMES);
    const at = dice.chance(0.5) ? undefined : timeline.now() + dice.between(-pace.periodMs, pace.periodMs);
    const automation = history.automationNamed(name);
    switch (automation ? dice.weighted(this.#weights) : "publish") {
      case "start":
        for (let count = dice.pick([1, 1, 1, 3]); count > 0; count--) {
          const idempotencyKey = dice.chance(0.7) ? `start${++this.#serial}` : undefined;
          this.#askRepeatably({ type: "start", name, key: dice.pick([...KEYS, null]), idempotencyKey });
        }
        break;
      case "send": {
        const events = Array.from({ length: dice.pick([1, 1, 2, 3]) }, () => this.#randomEvent());
        const flood = dice.chance(0.001) ? Array.from({ length: FLOOD }, () => this.#randomEvent("noise")) : [];
        this.#askRepeatably({ type: "send", events: [...flood.slice(dice.between(0, 2)), ...events] });
        break;
      }
      case "repeat":
        if (this.#repeatable.length > 0) this.#ask({ ...dice.pick(this.#repeatable.slice(-4)) });
        break;
      case "operate": {
        const action = dice.pick(["cancel", "wake", "retry", "retry"]);
        const statuses = {
          cancel: ["queued", "running", "waiting"],
          wake: ["waiting"],
          retry: ["failed", "cancelled"],
        };
        const runs = [...history.runs.values()].filter(({ state }) => statuses[action].includes(state.status));
        if (runs.length > 0) this.#ask({ type: "operate", action, at, id: dice.pick(runs.slice(-4)).id });
        break;
      }
      case "bulk":
        this.#ask({ type: "bulk", action: dice.pick(["cancel", "wake", "retry"]), at, automationId: automation.id });
        break;
      case "publish":
        this.#publish(name, automation?.definition);
        break;
      case "pause":
        this.#ask({ type: "state", name, state: automation.state === "active" ? "paused" : "active" });
        timeline.after(dice.pick([0, SECOND, dice.between(0, 2 * pace.periodMs)]), () => this.#resume(name));
        break;
      case "remove":
        this.#ask({ type: "remove", name, cancelRuns: dice.chance(0.7) });
        break;
      case "calendar":
        this.#editCalendar();
        break;
      case "fault":
        faults.strike();
    }
  }

  #editCalendar() {
    this.#ask({ type: "calendar", dates: randomDates(this.#dice, this.#world) });
  }

  #resume(name) {
    if (this.isOver) return;
    this.#ask({ type: "state", name, state: "active" });
    if (this.#dice.chance(0.5)) this.#ask({ type: "replay", name });
  }

  #publish(name, live) {
    const definition = randomDefinition(name, this.#dice, this.#world);
    if (live && this.#dice.chance(0.5)) definition.trigger = live.trigger;
    this.#ask({ type: "publish", name, definition });
  }

  #randomEvent(type = this.#dice.weighted({ ordered: 4, paid: 4, dropped: 1.5 })) {
    const dice = this.#dice;
    const key = type === "noise" || dice.chance(0.05) ? null : dice.pick(KEYS);
    const content = { id: `event${++this.#serial}`, type, key, data: { n: dice.between(0, 2) } };
    return { ...content, workspaceId: WORKSPACE, source: { type: "api", name: null }, lineage: [] };
  }

  #askRepeatably(request) {
    this.#repeatable.push(request);
    this.#ask(request);
  }

  #ask(request) {
    const world = this.#world;
    const node = this.#dice.pick(world.serving);
    if (node === undefined) return;
    node.requests.add(request);
    CALLS[request.type](node.engine, request)
      .then(
        (answer) => world.tell("acknowledged", request, answer),
        (error) => {
          if (!isFairRefusal(error)) world.fail(error);
        },
      )
      .finally(() => node.requests.delete(request));
  }
}

function isFairRefusal(error) {
  if (!(error instanceof InvalidInput)) return error instanceof Refusal || error instanceof StoreUnavailable;
  // A fault can keep the calendar from being made, and random bounds can leave no occurrence.
  const isFair = ({ severity, code }) => severity !== "error" || ["unknown_calendar", "never_occurs"].includes(code);
  return error.problems.every(isFair);
}

const CALLS = {
  calendar: ({ calendars }, { dates }) =>
    calendars.set(
      WORKSPACE,
      CALENDAR,
      dates.map((date) => ({ date, name: "" })),
    ),
  publish: ({ publisher }, { definition }) => publisher.publishAll(WORKSPACE, [definition], false),
  state: ({ lifecycle }, { name, state }) => lifecycle.setState(WORKSPACE, name, state),
  remove: ({ lifecycle }, { name, cancelRuns }) => lifecycle.delete(WORKSPACE, name, cancelRuns),
  start: ({ runs }, { name, key, idempotencyKey }) => runs.start(WORKSPACE, name, { key, idempotencyKey }),
  operate: ({ runs }, { id, action, at }) => runs.operate(WORKSPACE, id, { type: action, at }),
  send: (engine, { events }) => engine.events.send(events),
  replay: ({ events }, { name }) => events.replayMissed(WORKSPACE, name),
  bulk: ({ bulk }, { action, at = null, automationId }) =>
    bulk.begin({ action, at, automation: null, filter: { workspaceId: WORKSPACE, automationId } }),
};
