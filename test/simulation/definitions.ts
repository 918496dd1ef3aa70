// Random automations. Durations are written in milliseconds, so that the oracles need no parser.
import { DAY, HOUR, MINUTE, SECOND } from "../../src/core/time/units.ts";
import { randomSchedule, randomWindow } from "./schedules.ts";

export const NAMES = ["first", "second", "third"];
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

/** The only condition in use, which the oracles know as `passes`. */
const WHERE = { where: "event.data.n > 0" };
export const passes = ({ where }, event) => where === undefined || event.data.n > 0;

export function randomDefinition(name, dice, world) {
  const { periodMs } = world.pace;
  const span = () => dice.pick([dice.between(1, 3 * SECOND), periodMs, dice.between(1, 1.5 * periodMs)]);
  const steps = Array.from({ length: dice.between(1, 4) }, (_, index) => ({
    id: `step${index}`,
    ...STEPS[dice.weighted(STEP_WEIGHTS)](dice, span),
  }));
  for (const [index, step] of steps.entries()) {
    const later = () => dice.pick([...steps.slice(index + 1).map(({ id }) => id), "end"]);
    if (dice.chance(0.2)) step.on_error = later();
    if (step.type === "wait" && step.timeout && dice.chance(0.6)) step.on_timeout = later();
    if (step.type !== "delay") continue;
    if (dice.chance(0.4)) step.on_past = later();
    if (dice.chance(periodMs < HOUR ? 0.05 : 0.4)) step.window = randomWindow(dice, world);
    if (dice.chance(0.2)) step.not_after = `{{ trigger.scheduled_at + duration("${written(2 * span())}") }}`;
  }
  // A limit that the fixed waits alone would reach is refused. One just above them is often reached.
  const fixedMs = steps.reduce((sum, step) => sum + (step.for || step.timeout ? msOf(step.for ?? step.timeout) : 0), 0);
  const settings = {
    overlap: dice.pick(["allow", "allow", "skip", "queue", "replace"]),
    ...dice.maybe(fixedMs < 30 * DAY ? 0.6 : 1, { time_limit: written(fixedMs + SECOND + span()) }),
    ...dice.maybe(0.3, { cancel_on: [{ event: "dropped", ...dice.maybe(0.3, WHERE) }] }),
    ...dice.maybe(0.35, { concurrency: dice.between(1, 2) }),
    ...dice.maybe(0.3, { rate: { limit: dice.between(1, 3), per: written(span()) } }),
    ...dice.maybe(0.1, { expect_success_every: written(2 * periodMs) }),
  };
  return { name, trigger: randomTrigger(name, dice, world), settings, steps };
}

function randomTrigger(name, dice, world) {
  const type = name === NAMES[0] && dice.chance(0.8) ? "schedule" : dice.weighted({ schedule: 1, event: 5, manual: 1 });
  if (type === "schedule") return { type, ...randomSchedule(dice, world) };
  if (type === "manual") return { type };
  if (dice.chance(0.1)) return { type, event: ["belfry.run.failed", "belfry.run.expired", "belfry.tick.skipped"] };
  // Only the last one hears what runs emit, so that chains of runs stay narrow.
  const event = name === NAMES.at(-1) && dice.chance(0.3) ? ["relayed"] : ["ordered"];
  return { type, event, ...dice.maybe(0.3, WHERE) };
}

const STEP_WEIGHTS = { call: 8, poll: 1, delay: 4, until: 2, wait: 3, emit: 2, log: 1 };

const STEPS = {
  call: (dice, span) => ({
    type: "http",
    url: "https://example.com/hook",
    // Content that would differ if it were computed again.
    json: { at: "{{ now }}" },
    timeout: written(dice.pick([2, 4, 13]) * SECOND),
    retry: { attempts: dice.between(1, 3), backoff: written(span()) },
  }),
  poll: (dice, span) => {
    const everyMs = SECOND + span();
    return {
      ...STEPS.call(dice, span),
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
  emit: (dice) => ({ type: "emit", event: dice.pick(["paid", "relayed", "dropped"]), data: { n: dice.between(0, 2) } }),
  log: () => ({ type: "log", message: "here" }),
};
