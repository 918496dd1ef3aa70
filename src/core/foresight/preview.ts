import { z } from "zod";
import type { Automation } from "../automation/automation.ts";
import { type Almanac, NO_ALMANAC } from "../days/almanac.ts";
import { eventFields } from "../event/event.ts";
import { passesTrigger } from "../event/trigger.ts";
import { assertWithinLimits, isObject, type Json } from "../json.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { errorAt, InvalidInput, nestProblem, type Problem, warningAt } from "../problem.ts";
import { type Rehearsal, rehearse, type SupposedEvent, supposedEvent } from "../run/rehearse.ts";
import { runView, viewRun } from "../run/view.ts";
import { firstOccurrence } from "../schedule/occurrences.ts";
import { exceptionsMet } from "../schedule/reasons.ts";
import type { Schedule } from "../schedule/schedule.ts";
import { field, key, runData, timestamp } from "../schema/fields.ts";
import { warningsView } from "../schema/problem-view.ts";
import { invalidField } from "../schema/readers.ts";
import { durationInWords } from "../time/duration.ts";
import type { Instant } from "../time/units.ts";
import { quote, suggest } from "../wording.ts";
import { automationField, readQuestion, varsField, viewOccurrence } from "./question.ts";

const MOST_REASONS = 5;

const resultsField = field({ type: "object" }, (value): Map<string, Json> => {
  if (!isObject(value)) throw invalidField('Expected outputs by step id, as in { "call": { "status": 200 } }.');
  assertWithinLimits(value, LIMITS.responseBytes, "The results");
  return new Map(Object.entries(value));
});

const supposedEventField = z
  .strictObject({ at: timestamp, ...eventFields })
  .transform(
    ({ at, type, key, id, data = {} }): SupposedEvent => ({ at, type, key: key ?? null, id: id ?? undefined, data }),
  );

export const previewRequest = z.strictObject({
  automation: automationField,
  at: timestamp.optional().describe("When the run starts. Default: the next occurrence, or now."),
  data: runData.optional().describe("Default: the trigger's sample."),
  key: key.nullish(),
  results: resultsField.optional().describe("What actions give, by step id. Default: success."),
  events: z
    .array(supposedEventField)
    .max(LIMITS.eventsPerBatch, `Give at most ${formatCount(LIMITS.eventsPerBatch)} events.`)
    .optional()
    .describe("Events that come while the run is active."),
  vars: varsField.optional(),
});

export const previewView = runView.extend({
  timezone: z.string().nullable().describe("The schedule's zone, if there is one."),
  reasons: z.array(z.string()).describe("If the run starts at an occurrence, why that is no sooner."),
  problems: warningsView,
});
export type PreviewView = z.output<typeof previewView>;

export function answerPreview(request: unknown, now: Instant, almanac: Almanac = NO_ALMANAC): PreviewView {
  const { automation, options, problems } = readQuestion(previewRequest, request, now, almanac);
  const refused = checkResults(automation, options.results ?? new Map(), now);
  if (refused.length > 0) throw new InvalidInput(refused);
  const schedule = automation.trigger.type === "schedule" ? automation.trigger : undefined;
  const at = options.at ?? (schedule && firstOccurrence(schedule, now)) ?? now;
  const rehearsal = { ...options, key: options.key ?? undefined, at, almanac };
  const { run, history } = rehearse(automation, rehearsal);
  return {
    ...viewRun(run, history),
    timezone: schedule?.zone.name ?? null,
    reasons: schedule ? reasonsForStart(schedule, options.at ?? now, at) : [],
    problems: [...problems, ...warnIfFiltered(automation, rehearsal), ...warnIfUnheard(automation, rehearsal)],
  };
}

function reasonsForStart(schedule: Schedule, from: Instant, at: Instant): string[] {
  if (firstOccurrence(schedule, at) !== at) return [];
  const passedOver = exceptionsMet(schedule, { from, to: at }).slice(0, MOST_REASONS);
  const { reason, starts_at } = viewOccurrence(schedule, at);
  const jitter = starts_at && `Jitter starts the real run ${durationInWords(Date.parse(starts_at) - at, 2)} later.`;
  const reasons = [...passedOver.map(({ message }) => message), reason, jitter];
  return [...new Set(reasons.filter((each) => each !== undefined))];
}

function checkResults({ steps }: Automation, results: Map<string, Json>, now: Instant): Problem[] {
  const actions = [...steps.values()].filter(({ action }) => action).map(({ id }) => id);
  return [...results].flatMap(([id, output]) => {
    const action = steps.get(id)?.action;
    if (!action)
      return [errorAt(["results", id], "unknown_step", `There is no action ${quote(id)}. ${suggest(id, actions)}`)];
    try {
      action.suppose(output, now);
      return [];
    } catch (error) {
      if (error instanceof InvalidInput) return error.problems.map((problem) => nestProblem(["results", id], problem));
      throw error;
    }
  });
}

function warnIfFiltered(automation: Automation, rehearsal: Rehearsal): Problem[] {
  const { trigger } = automation;
  const verdict =
    trigger.type === "event" && passesTrigger(trigger, supposedEvent(automation, rehearsal), rehearsal.vars ?? {});
  if (!verdict || verdict.passes) return [];
  const message = `An event with this data would start no run. ${verdict.error ?? "It does not pass the condition."}`;
  return [warningAt(["trigger", "where"], "filtered", message)];
}

/** Types are compared exactly, so a slip would look like an event that came too late. */
function warnIfUnheard({ trigger, hears }: Automation, { events = [] }: Rehearsal): Problem[] {
  const starting = trigger.type === "event" ? trigger.event : [];
  const known = new Set([...(hears?.awaited ?? []), ...(hears?.cancelOn ?? []), ...starting]);
  const index = events.findIndex(({ type }) => !known.has(type));
  const type = events[index]?.type;
  if (type === undefined) return [];
  const message = `Nothing in this automation listens for ${quote(type)}. ${suggest(type, [...known])}`;
  return [warningAt(["events", index, "type"], "unheard_event", message.trimEnd())];
}
