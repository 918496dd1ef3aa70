// Random automations. Durations are written in milliseconds, so that the oracles need no parser.

import { DAY, HOUR, MINUTE, SECOND } from "../../src/core/time/units.ts";
import { RESULT, randomListSteps } from "./lists.ts";
import { addMessageSteps } from "./messages.ts";
import { randomDefaults, randomSchedule, randomWindow } from "./schedules.ts";

export const NAMES = ["first", "second", "third"];
export const KEYED = NAMES[1];
export const CONNECTIONS = ["mail", "mail", "mail", "other"];
export const KEYS = ["a", "a", "b", "c"];

/** A seed lasts some ten periods, from minutes to months. Its schedules and waits are of that size. */
export const PACES = [
  { repeat: "minute", periodMs: MINUTE },
  { repeat: "hour", periodMs: HOUR },
  { repeat: "day", periodMs: DAY },
  { repeat: "week", periodMs: 7 * DAY },
  { repeat: "month", periodMs: 30 * DAY },
];

const written = (ms) => `${ms}ms`;
export const msOf = (duration) => Number.parseInt(duration, 10);

/** The only condition in use, which the oracles know as `passes` and `errs`. */
const WHERE = { where: "event.data.n > 0" };
export const errs = ({ where }, event) => where !== undefined && typeof event.data.n === "string";
export const passes = (rule, event) => rule.where === undefined || (!errs(rule, event) && event.data.n > 0);

/** The only mapped key in use. */
const KEY = { key: "{{ event.data.about }}" };
export const runKeyOf = (trigger, event) => (trigger.key ? event.data.about : event.key);
export const randomData = (dice, key) => ({
  n: dice.chance(0.08) ? "1" : dice.between(0, 2),
  about: key !== null && dice.chance(0.7) ? key : dice.pick(KEYS),
});

export function randomDefinition(name, dice, world) {
  const { periodMs } = world.pace;
  const span = () => dice.pick([dice.between(1, 3 * SECOND), periodMs, dice.between(1, 1.5 * periodMs)]);
  const steps = Array.from({ length: dice.between(1, 4) }, (_, index) => ({
    id: `step${index}`,
    ...STEPS[dice.weighted(STEP_WEIGHTS)](dice, span, name),
  }));
  if (world.hasLists) addListSteps(steps, name, dice, span);
  if (world.hasMessages) addMessageSteps(steps, dice, (kind) => STEPS[kind](dice, span));
  const trigger = randomTrigger(name, dice, world);
  // A loop, which ends at the limit of a chain.
  if (trigger.event?.[0] === "relayed" && steps.every(({ event }) => event !== "relayed") && dice.chance(0.5)) {
    trigger.event.push("ordered");
    steps[0] = { id: steps[0].id, type: "emit", event: "relayed", data: { n: 1, about: "a" } };
  }
  for (const [index, step] of steps.entries()) {
    const later = () => dice.pick([...steps.slice(index + 1).map(({ id }) => id), "end"]);
    if (dice.chance(0.2)) step.on_error = later();
    if (["wait", "call"].includes(step.type) && step.timeout && dice.chance(0.6)) step.on_timeout = later();
    if (step.topic && dice.chance(0.4)) step.on_skipped = later();
    if (step.type !== "delay") continue;
    if (dice.chance(0.4)) step.on_past = later();
    if (dice.chance(periodMs < HOUR ? 0.05 : 0.4)) step.window = randomWindow(dice, world);
    // One that comes just after the wake is passed while the next action is held back or tried again.
    const lastMs = dice.pick([2 * span(), Math.max(0, msOf(step.for ?? step.offset)) + dice.between(1, 3 * SECOND)]);
    if (dice.chance(0.35)) step.not_after = `{{ trigger.scheduled_at + duration("${written(lastMs)}") }}`;
  }
  const isDigest = world.hasCollects && dice.chance(0.7) && addCollectStep(steps, trigger, dice, span);
  // A limit that the fixed waits alone would reach is refused. One just above them is often reached.
  const fixedMs = steps.reduce((sum, step) => sum + (step.for || step.timeout ? msOf(step.for ?? step.timeout) : 0), 0);
  const settings = {
    overlap: dice.pick(isDigest ? ["allow", "queue"] : ["allow", "allow", "skip", "queue", "replace"]),
    ...dice.maybe(fixedMs < 30 * DAY ? 0.6 : 1, { time_limit: written(fixedMs + SECOND + span()) }),
    ...dice.maybe(0.45, { cancel_on: [{ event: "dropped", ...dice.maybe(0.3, WHERE) }] }),
    ...dice.maybe(0.35, { concurrency: dice.between(1, 2) }),
    ...dice.maybe(0.3, { rate: { limit: dice.between(1, 3), per: written(span()) } }),
    ...dice.maybe(0.1, { expect_success_every: written(2 * periodMs) }),
    ...(world.hasRebookings && !isDigest && dice.maybe(0.8, { overlap: "skip", cancel_on: [{ event: "dropped" }] })),
  };
  return { name, trigger, settings, steps, ...(world.hasLists && dice.maybe(0.7, RESULT)) };
}

/** The same flow with other content, perhaps another `cancel_on`, and perhaps a step more. `description` marks the family. */
export function corrected(definition, dice, serial) {
  const steps = definition.steps.map((step) => {
    if (step.json && dice.chance(0.7)) return { ...step, json: { ...step.json, serial } };
    return step.text && dice.chance(0.7) ? { ...step, text: `{{ now }} ${serial}` } : step;
  });
  if (dice.chance(0.3)) steps.push({ id: `added${serial}`, ...STEPS.log() });
  const { cancel_on, ...settings } = definition.settings;
  const cancels = dice.chance(0.6) ? cancel_on : cancel_on ? undefined : [{ event: "dropped" }];
  return {
    ...definition,
    title: `${serial}`,
    steps,
    settings: { ...settings, ...(cancels && { cancel_on: cancels }) },
  };
}

/** Tells whether the step collects the trigger's type. Every path then has to lead to it. */
function addCollectStep(steps, trigger, dice, span) {
  const isDigest = trigger.event?.includes("ordered") === true && dice.chance(0.8);
  const [time, quiet] = [{ for: written(span()) }, { quiet: written(span()) }];
  const index = dice.between(0, Math.min(2, steps.length));
  steps.splice(index, 0, {
    id: "batch",
    type: "collect",
    event: isDigest ? dice.pick([["ordered"], ["ordered", "listed", "dropped"]]) : ["dropped"],
    ...dice.pick([time, time, quiet, { ...time, ...quiet }]),
    ...dice.maybe(0.6, { max: dice.between(1, 4) }),
    ...dice.maybe(0.3, WHERE),
  });
  for (const step of isDigest ? steps.slice(0, index) : []) {
    step.on_error &&= "batch";
    step.on_skipped &&= "batch";
    if (step.type === "wait" && step.timeout) step.on_timeout = "batch";
    if (step.on_past || step.not_after) step.on_past = "batch";
  }
  return isDigest;
}

/** An automation calls only those after it, so that there is no circle. Its other steps are few, so that runs get that far. */
function addListSteps(steps, name, dice, span) {
  const callees = NAMES.slice(NAMES.indexOf(name) + 1);
  steps.splice(2);
  for (
    let count = dice.pick(
        [
          [1, 1, 1, 2],
          [0, 1],
          [0, 0, 1],
        ][NAMES.indexOf(name)],
      ),
      least = 0;
    count > 0;
    count--
  ) {
    const index = dice.between(least, steps.length);
    const added = randomListSteps(dice, { index, callees, keys: KEYS, request: STEPS.request(dice, span), span });
    steps.splice(index, 0, ...added);
    least = index + added.length;
  }
  for (const [index, step] of steps.entries()) step.id = `step${index}`;
}

function randomTrigger(name, dice, world) {
  if (world.hasKeyedSchedules && name === KEYED && dice.chance(0.9))
    return { type: "schedule", ...randomDefaults(dice, world) };
  const type = name === NAMES[0] && dice.chance(0.8) ? "schedule" : dice.weighted({ schedule: 1, event: 5, manual: 1 });
  if (type === "schedule") return { type, ...randomSchedule(dice, world) };
  if (type === "manual") return { type };
  if (dice.chance(0.1)) return { type, event: ["belfry.run.failed", "belfry.run.expired", "belfry.tick.skipped"] };
  // Only the last one hears what any run emits, and the first never hears its own lists, so that chains stay narrow.
  const ordinary = name === NAMES[0] ? ["ordered"] : ["ordered", "listed"];
  const event = name === NAMES.at(-1) && dice.chance(0.3) ? ["relayed"] : ordinary;
  return { type, event, ...dice.maybe(0.3, WHERE), ...dice.maybe(0.3, KEY) };
}

const STEP_WEIGHTS = { request: 6, mail: 4, poll: 1, delay: 4, until: 2, wait: 3, emit: 2, log: 1 };

const STEPS = {
  request: (dice, span) => ({
    type: "http",
    url: "https://example.com/hook",
    // Content that would differ if it were computed again.
    json: { at: "{{ now }}" },
    timeout: written(dice.pick([2, 4, 13]) * SECOND),
    retry: dice.chance(0.7)
      ? { attempts: dice.between(1, 3), backoff: written(span()) }
      : { backoff: written(dice.between(1, 2) * SECOND) },
  }),
  mail: (dice, span) => {
    const { timeout, retry } = STEPS.request(dice, span);
    const connection = dice.pick(CONNECTIONS);
    return { type: "email", connection, to: "ada@example.org", subject: "Hi", text: "{{ now }}", timeout, retry };
  },
  poll: (dice, span) => {
    const everyMs = SECOND + span();
    return {
      ...STEPS.request(dice, span),
      poll: { until: "response.body.done", every: written(everyMs), timeout: written(2 * everyMs) },
    };
  },
  delay: (_dice, span) => ({ type: "delay", for: written(span()) }),
  until: (dice, span) => ({
    type: "delay",
    until: "{{ trigger.scheduled_at }}",
    offset: written(dice.chance(0.2) ? -span() : span()),
  }),
  wait: (dice, span) => ({
    type: "wait",
    event: "paid",
    ...dice.maybe(0.4, { key: dice.pick(KEYS) }),
    ...dice.maybe(0.3, WHERE),
    ...dice.maybe(0.75, { timeout: written(span()) }),
  }),
  emit: (dice, _span, name) => ({
    type: "emit",
    ...dice.maybe(0.3, { occurred_at: "{{ trigger.scheduled_at }}" }),
    ...(name === NAMES[0] && dice.chance(0.5)
      ? {
          event: dice.pick(["paid", "listed", "dropped"]),
          each: Array.from({ length: dice.between(2, 4) }, () => randomData(dice, null)),
          ...dice.maybe(0.7, { key: "{{ item.about }}" }),
        }
      : { event: dice.pick(["paid", "relayed", "dropped"]), data: randomData(dice, null) }),
  }),
  log: () => ({ type: "log", message: "here" }),
};
