import { InvalidInput, Refusal, Unreadable } from "../../src/core/problem.ts";
import { DAY, SECOND } from "../../src/core/time/units.ts";
import { StoreUnavailable, FIRST_WORKSPACE_ID as WORKSPACE } from "../../src/store/store.ts";
import { CONNECTIONS, corrected, KEYED, KEYS, NAMES, randomData, randomDefinition } from "./definitions.ts";
import { isActive } from "./history.ts";
import { MESSAGE_CALLS, recipientRequests } from "./messages.ts";
import { CALENDAR, randomDates, randomOwnFields } from "./schedules.ts";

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
  connection: 1,
  fault: 4,
  schedule: 5,
  backfill: 1,
};
const SUBJECTS = ["ada", "bob"];
const DURING_A_BACKLOG = ["send", "send", "publish", "publish", "pause", "start", "operate", "bulk"];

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
    const more = {
      ...(world.hasLists && { family: 20 }),
      ...(world.hasCollects && { send: 30 }),
      ...(world.hasRebookings && { rebook: 15 }),
      ...(world.hasUpgrades && { correct: 6 }),
      ...(world.hasErasures && { erase: 8 }),
      ...(world.hasMessages && { respond: 25, topic: 1 }),
    };
    this.#weights = dice.skewed({ ...WEIGHTS, ...more }, [0.2, 1, 1, 5]);
  }

  begin() {
    this.#editCalendar();
    for (const name of new Set(CONNECTIONS)) this.#setConnection(name);
    const { timeline, hasLists, hasMessages, cap } = this.#world;
    if (hasMessages) this.#ask({ type: "topic", cap });
    // One that is called has to be there first.
    const rounds = hasLists ? NAMES.toReversed().map((name) => [name]) : [NAMES];
    for (const [index, names] of rounds.entries()) {
      timeline.after(index + 1, () => {
        for (const name of names) this.#publish(name);
        // With children, a move makes several runs.
        if (index === rounds.length - 1) this.#moveLater(this.#dice.pick(MOVES) * (hasLists ? 0.75 : 1));
      });
    }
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
      // Transactions race only if they are asked for together.
      for (let count = this.#world.database.isConcurrent ? dice.between(1, 4) : 1; count > 0; count--) this.#move();
      if (left > 1) this.#moveLater(left - 1);
      else this.isOver = true;
    });
  }

  #move(wanted) {
    const { history, faults, timeline, pace } = this.#world;
    const dice = this.#dice;
    const { isConcurrent } = this.#world.database;
    const name = dice.pick(NAMES);
    const at = dice.chance(0.5) ? undefined : timeline.now() + dice.between(-pace.periodMs, pace.periodMs);
    const automation = history.automationNamed(name);
    switch (automation ? (wanted ?? dice.weighted(this.#weights)) : "publish") {
      case "start": {
        // Requests that race for one line show most about its lock.
        const shared = isConcurrent ? dice.pick([KEYS[0], null, undefined]) : undefined;
        for (let count = dice.pick([1, 1, 1, 3]) + Number(shared !== undefined); count > 0; count--) {
          const idempotencyKey = dice.chance(0.7) ? `start${++this.#serial}` : undefined;
          const key = shared === undefined ? dice.pick([...KEYS, null]) : shared;
          this.#askRepeatably({ type: "start", name, key, subject: this.#subject(), idempotencyKey });
        }
        break;
      }
      case "send": {
        const events = Array.from({ length: dice.pick([1, 1, 2, 3, 6]) }, () => this.#randomEvent());
        this.#askRepeatably({ type: "send", events });
        break;
      }
      case "rebook": {
        const key = dice.pick(KEYS);
        const types = ["ordered", "dropped", "ordered", "dropped", "ordered"];
        const arrivals = dice.pick([
          [0, 2, 1],
          [0, 4, 2, 1, 3],
          [0, 2, 4, 3, 1],
        ]);
        const events = arrivals.map((place) => {
          const occurredAt = timeline.now() - types.length + place;
          return { ...this.#randomEvent(), type: types[place], key, occurredAt, data: randomData(dice, key) };
        });
        for (const some of dice.chance(0.5) ? [events] : events.map((event) => [event]))
          this.#askRepeatably({ type: "send", events: some });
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
        if (runs.length === 0) break;
        const order = { type: "operate", action, at, id: dice.pick(runs.slice(-4)).id };
        this.#ask(order);
        if (isConcurrent) this.#ask({ ...order });
        break;
      }
      case "erase":
        this.#ask({ type: "erase", subject: dice.pick(SUBJECTS), after: history.transactions.length });
        break;
      case "family":
        this.#operateOnFamily();
        break;
      case "bulk": {
        const order = { type: "bulk", action: dice.pick(["cancel", "wake", "retry"]), at, automationId: automation.id };
        this.#ask(order);
        // As by a double click.
        if (order.action === "wake") this.#ask({ ...order });
        break;
      }
      case "publish":
        this.#publish(name, automation?.definition);
        break;
      case "correct":
        this.#correct(automation);
        break;
      case "pause":
        if (this.#world.hasRetirements && dice.chance(0.6)) {
          this.#retireForAWhile(name, automation.definition);
          break;
        }
        this.#ask({ type: "state", name, state: automation.state === "active" ? "paused" : "active" });
        timeline.after(dice.pick([0, SECOND, dice.between(0, 2 * pace.periodMs)]), () => this.#resume(name));
        break;
      case "remove":
        this.#ask({ type: "remove", name, cancelRuns: dice.chance(0.7) });
        break;
      case "schedule":
        if (this.#world.hasKeyedSchedules) this.#changeSchedules();
        break;
      case "backfill": {
        const { trigger } = automation.definition;
        const from = timeline.now() - dice.between(1, Math.min(5 * pace.periodMs, 9 * DAY));
        const order = { type: "backfill", name, from, to: from + 4 * pace.periodMs, concurrency: dice.between(1, 2) };
        if (trigger.type === "schedule") this.#ask({ ...order, key: trigger.keyed && dice.pick(KEYS) });
        break;
      }
      case "calendar":
        this.#editCalendar();
        break;
      case "connection":
        this.#setConnection(dice.pick(CONNECTIONS));
        break;
      case "topic":
        this.#ask({ type: "topic", cap: this.#world.cap });
        break;
      case "respond":
        for (const request of recipientRequests(dice, this.#world.links.mails, this.#world)) this.#ask(request);
        break;
      case "fault":
        faults.strike();
    }
  }

  /** Cancels or retries a parent at its call, or one of its children. The opposite order often follows at once. */
  #operateOnFamily() {
    const { history, timeline } = this.#world;
    const dice = this.#dice;
    const runs = [...history.runs.values()].filter(({ state }) => !["succeeded", "expired"].includes(state.status));
    const parent = dice.pick(runs.filter(({ state }) => state.progress.step?.type === "call").slice(-4));
    if (parent === undefined || dice.chance(0.2))
      return this.#ask({ type: "start", name: NAMES[0], key: dice.pick(KEYS), subject: this.#subject() });
    const family = [parent, ...runs.filter(({ state }) => state.trigger.parent?.runId === parent.id)];
    const turn = (left) => {
      const { id, state } = dice.chance(0.7) ? parent : dice.pick(family);
      const next = () => left > 0 && !this.isOver && turn(left - 1);
      const answered = this.#ask({ type: "operate", action: isActive(state) ? "cancel" : "retry", id });
      if (dice.chance(0.6)) answered?.then(next);
      else timeline.after(dice.pick([0, 40, SECOND]), next);
    };
    turn(dice.between(1, 3));
  }

  #changeSchedules() {
    const dice = this.#dice;
    const change = dice.weighted({ set: 6, pause: 1, resume: 2, delete: 1 });
    const keys = [...new Set([dice.pick(KEYS), dice.pick(KEYS)])];
    const schedules = keys.map((key) => ({
      key,
      fields: randomOwnFields(dice, this.#world),
      data: { n: ++this.#serial },
      at: [],
    }));
    this.#ask({ type: "schedule", change, schedules, key: keys[0] });
  }

  #editCalendar() {
    this.#ask({ type: "calendar", dates: randomDates(this.#dice, this.#world) });
  }

  #setConnection(name) {
    const from = `desk@sender${++this.#serial}.example`;
    const rate = this.#serial % 4 === 0 ? { limit: 2, perMs: 20 * SECOND } : null;
    this.#ask({ type: "connection", name, from, rate, concurrency: this.#dice.pick([1, 1, 2, null]) });
  }

  #retireForAWhile(name, definition) {
    const { timeline, pace } = this.#world;
    this.#ask({ type: "retire", name });
    timeline.after(this.#dice.pick([0, SECOND, this.#dice.between(0, 2 * pace.periodMs)]), () => {
      if (this.isOver) return;
      if (this.#dice.chance(0.5)) this.#publish(name, definition);
      else this.#ask({ type: "publish", name, definition });
    });
  }

  #resume(name) {
    if (this.isOver) return;
    this.#ask({ type: "state", name, state: "active" });
    if (this.#dice.chance(0.5)) this.#ask({ type: "replay", name });
  }

  #publish(name, live) {
    const definition = randomDefinition(name, this.#dice, this.#world);
    if (live && this.#dice.chance(0.5)) definition.trigger = live.trigger;
    if (this.#world.hasUpgrades) definition.description = `family ${++this.#serial}`;
    this.#ask({ type: "publish", name, definition });
  }

  /** Publishes a correction, upgrades some runs to it, and retries those that have failed. */
  async #correct(automation) {
    const definition = corrected(automation.definition, this.#dice, ++this.#serial);
    await this.#ask({ type: "publish", name: automation.name, definition });
    const { version, definition: live } = automation;
    const runs = [...this.#world.history.runs.values()].filter(
      (run) => run.definition.description === live.description && !["succeeded", "expired"].includes(run.state.status),
    );
    for (const run of runs.slice(-3)) {
      if (this.isOver) return;
      await this.#ask({ type: "operate", action: "upgrade", id: run.id, version });
      if (run.state.status === "failed" && !this.isOver) this.#ask({ type: "operate", action: "retry", id: run.id });
    }
  }

  #randomEvent() {
    const { timeline, pace, hasOccurrences } = this.#world;
    const dice = this.#dice;
    const type = dice.weighted({ ordered: 4, paid: 4, dropped: 2 });
    const key = dice.chance(type === "ordered" ? 0.15 : 0.05) ? null : dice.pick(KEYS);
    const agoMs = dice.pick([0, -SECOND, dice.between(0, 3 * SECOND), dice.between(0, 2 * pace.periodMs)]);
    const occurredAt = hasOccurrences && dice.chance(0.8) ? timeline.now() - agoMs : undefined;
    const content = { id: `event${++this.#serial}`, type, key, occurredAt, data: randomData(dice, key) };
    return {
      ...content,
      subject: this.#subject(),
      workspaceId: WORKSPACE,
      source: { type: "api", name: null },
      lineage: [],
    };
  }

  #subject() {
    return this.#world.hasErasures ? this.#dice.pick([...SUBJECTS, undefined]) : undefined;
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
    return CALLS[request.type](node.engine, request)
      .then(
        (answer) => {
          world.tell("acknowledged", request, answer);
          // A backlog is over before time passes, so only a request that follows at once can meet it.
          if (!this.isOver && request.type === "send" && this.#dice.chance(0.4))
            this.#move(this.#dice.pick(DURING_A_BACKLOG));
        },
        (error) => {
          if (!isFairRefusal(error)) world.fail(error);
        },
      )
      .finally(() => node.requests.delete(request));
  }
}

function isFairRefusal(error) {
  if (!(error instanceof InvalidInput))
    return [Refusal, StoreUnavailable, Unreadable].some((kind) => error instanceof kind);
  // A fault can keep the calendar or a connection from being made, and random bounds can leave no occurrence.
  const isFair = ({ severity, code, path }) =>
    severity !== "error" ||
    ["unknown_calendar", "unknown_connection", "unknown_topic", "never_occurs", "beyond_retention"].includes(code) ||
    // What it calls may be gone, or need keys.
    ["unknown_automation", "missing_key"].includes(code) ||
    // The trigger can change between the choice of a backfill and its turn.
    path === "key";
  return error.problems.every(isFair);
}

const CALLS = {
  ...MESSAGE_CALLS,
  calendar: ({ calendars }, { dates }) =>
    calendars.set(
      WORKSPACE,
      CALENDAR,
      dates.map((date) => ({ date, name: "" })),
    ),
  connection: ({ connections }, { name, from, concurrency, rate }) =>
    connections.set(WORKSPACE, name, {
      settings: { type: "smtp", url: "smtp://mail.test", tls: null, from, concurrency, rate },
    }),
  // Each automation is its own owner, so pruning an empty list retires just that one.
  publish: ({ publisher }, { definition }) =>
    publisher.publishAll(WORKSPACE, [{ value: definition }], { owner: definition.name }),
  retire: ({ publisher }, { name }) => publisher.publishAll(WORKSPACE, [], { owner: name, prune: true }),
  schedule: ({ schedules: service }, { change, schedules, key }) => {
    const owner = { workspaceId: WORKSPACE, name: KEYED };
    if (change === "set") return service.set(owner, schedules);
    return change === "delete" ? service.delete(owner, key) : service.setPaused(owner, key, change === "pause");
  },
  backfill: ({ backfills }, order) => backfills.begin({ ...order, workspaceId: WORKSPACE }),
  state: ({ lifecycle }, { name, state }) => lifecycle.setState(WORKSPACE, name, state),
  remove: ({ lifecycle }, { name, cancelRuns }) => lifecycle.delete(WORKSPACE, name, cancelRuns),
  start: ({ runs }, { name, key, subject, idempotencyKey }) =>
    runs.start(WORKSPACE, name, { key, subject, idempotencyKey }),
  erase: ({ eraser }, { subject }) => eraser.erase({ workspaceId: WORKSPACE, subject }),
  operate: ({ runs }, { id, action, at, version }) => runs.operate(WORKSPACE, id, { type: action, at, version }),
  send: (engine, { events }) => engine.events.send(events),
  replay: ({ events }, { name }) => events.replayMissed(WORKSPACE, name),
  bulk: ({ bulk }, { action, at = null, automationId }) =>
    bulk.begin({ action, at, automation: null, filter: { workspaceId: WORKSPACE, automationId } }),
};
