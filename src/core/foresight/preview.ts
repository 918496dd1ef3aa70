import { z } from "zod";
import type { Automation, Step } from "../automation/automation.ts";
import { byName, callsIn, checkCalls } from "../automation/calls.ts";
import { checkAutomation } from "../automation/check.ts";
import { checkAtHand, type DayLists, NO_DAY_LISTS } from "../days/day-lists.ts";
import { contentOf, eventFields, OWN_EVENTS } from "../event/event.ts";
import { givenSubject } from "../event/subject.ts";
import { offerTo } from "../event/trigger.ts";
import { assertWithinLimits, isObject, type Json } from "../json.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { errorAt, InvalidInput, isError, nestProblem, type Problem, warningAt } from "../problem.ts";
import { type Rehearsal, type Rehearsed, rehearse, type SupposedEvent, supposedEvent } from "../run/rehearse.ts";
import { runView, viewRun } from "../run/view.ts";
import { scheduleOfTrigger } from "../schedule/keyed.ts";
import { firstOccurrence } from "../schedule/occurrences.ts";
import { exceptionsMet } from "../schedule/reasons.ts";
import type { Schedule } from "../schedule/schedule.ts";
import { field, key, runData, timestamp } from "../schema/fields.ts";
import { warningsView } from "../schema/problem-view.ts";
import { invalidField } from "../schema/readers.ts";
import { durationInWords } from "../time/duration.ts";
import type { Instant } from "../time/units.ts";
import { quote, suggest } from "../wording.ts";
import { automationField, type Question, readQuestion, varsField, viewOccurrence } from "./question.ts";

const MOST_REASONS = 5;

const resultsField = field({ type: "object" }, (value): Map<string, Json> => {
  if (!isObject(value)) throw invalidField('Expected outputs by step id, as in { "call": { "status": 200 } }.');
  assertWithinLimits(value, LIMITS.responseBytes, "The results");
  return new Map(Object.entries(value));
});

const supposedEventField = z
  .strictObject({ at: timestamp, ...eventFields })
  .transform(({ at, ...sent }): SupposedEvent => ({ at, ...contentOf(sent) }));

export const previewRequest = z.strictObject({
  automation: automationField,
  at: timestamp.optional().describe("When the run starts. Default: the next occurrence, or now."),
  occurred_at: timestamp.optional().describe("When the trigger event occurred. Default: when the run starts."),
  data: runData.optional().describe("Default: the trigger's sample."),
  key: key.nullish(),
  subject: givenSubject,
  results: resultsField
    .optional()
    .describe('What actions give, by step id, or by "automation.step" in a child. Default: success.'),
  events: z
    .array(supposedEventField)
    .max(LIMITS.eventsPerBatch, `Give at most ${formatCount(LIMITS.eventsPerBatch)} events.`)
    .optional()
    .describe("Events that come while the run is active, or before it."),
  vars: varsField.optional(),
  public_url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("What links begin with. Default: the server's --public-url."),
  called: z
    .array(automationField)
    .max(LIMITS.automationsPerPublish, `Give at most ${formatCount(LIMITS.automationsPerPublish)} automations.`)
    .optional()
    .describe("The automations that it calls. A server adds the live versions of those that are not given."),
});

export const previewView = runView.omit({ steps_omitted: true }).extend({
  timezone: z.string().nullable().describe("The schedule's zone, if there is one."),
  reasons: z.array(z.string()).describe("If the run starts at an occurrence, why that is no sooner."),
  children: z
    .array(runView.omit({ steps_omitted: true }).extend({ step: z.string().describe("The parent's call step.") }))
    .describe("The children that the preview has gone into, each before its own."),
  problems: warningsView,
});
export type PreviewView = z.output<typeof previewView>;

export function readPreview<Options extends z.output<typeof previewRequest>>(
  schema: z.ZodType<Options>,
  request: unknown,
  now: Instant,
  dayLists: DayLists,
): Question<Options> & { rehearsal: Rehearsal & { called: Map<string, Automation> } } {
  const { automation, options, problems } = readQuestion(schema, request, now, dayLists);
  const called = readCalled(options.automation, options.called ?? [], now, dayLists);
  const refused = checkResults(automation, called, options.results ?? new Map(), now);
  if (refused.length > 0) throw new InvalidInput(refused);
  const schedule = scheduleOfTrigger(automation.trigger);
  const at = options.at ?? (schedule && firstOccurrence(schedule, now)) ?? now;
  const rehearsal = {
    ...options,
    key: options.key ?? undefined,
    subject: options.subject ?? undefined,
    occurredAt: options.occurred_at,
    publicUrl: options.public_url && new URL(options.public_url).origin,
    at,
    dayLists,
    called,
  };
  return { automation, options, problems, rehearsal };
}

export function answerPreview(request: unknown, now: Instant, dayLists: DayLists = NO_DAY_LISTS): PreviewView {
  const { automation, options, problems, rehearsal } = readPreview(previewRequest, request, now, dayLists);
  const { at, called } = rehearsal;
  const schedule = scheduleOfTrigger(automation.trigger);
  const rehearsed = rehearse(automation, rehearsal);
  return {
    ...viewRun(rehearsed.run, rehearsed.history),
    timezone: schedule?.zone.name ?? null,
    reasons: schedule ? reasonsForStart(schedule, options.at ?? now, at) : [],
    children: rehearsed.children.map(({ run, history, step }) => ({ ...viewRun(run, history), step })),
    problems: [
      ...problems,
      ...warnIfNotGiven(options.automation, called),
      ...warnIfFiltered(automation, rehearsal),
      ...warnIfUnheard(automation, rehearsal),
      ...warnOfEvents(rehearsed),
    ],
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

function readCalled(caller: unknown, given: unknown[], now: Instant, dayLists: DayLists): Map<string, Automation> {
  const known = byName([...given, caller]);
  const checked = given.map((definition) => checkAutomation(definition, now, undefined, dayLists));
  const problems = checked.flatMap(({ automation, problems: own }, index) =>
    (automation ? [...checkAtHand(automation.dayUses, dayLists), ...checkCalls(given[index], known)] : own)
      .filter(isError)
      .map((problem) => nestProblem(["called", index], problem)),
  );
  problems.unshift(...checkCalls(caller, known));
  if (problems.length > 0) throw new InvalidInput(problems);
  return new Map(checked.flatMap(({ automation }) => (automation ? [[automation.name, automation]] : [])));
}

function warnIfNotGiven(definition: unknown, called: Map<string, Automation>): Problem[] {
  return callsIn(definition).flatMap(({ automation, index }) => {
    const message = `The preview does not have ${quote(automation)}, and takes its runs to succeed at once. Give its file too.`;
    return called.has(automation) ? [] : warningAt(["steps", index, "automation"], "child_supposed", message);
  });
}

function checkResults(
  automation: Automation,
  called: Map<string, Automation>,
  results: Map<string, Json>,
  now: Instant,
): Problem[] {
  const ofChildren = [...called].flatMap(([name, { steps: own }]) =>
    [...own].map(([id, step]): [string, Step] => [`${name}.${id}`, step]),
  );
  const steps = new Map([...automation.steps, ...ofChildren]);
  const actions = [...steps].filter(([, { action }]) => action).map(([id]) => id);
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
  if (trigger.type !== "event") return [];
  const { verdict } = offerTo(trigger, supposedEvent(automation, rehearsal), rehearsal.vars ?? {});
  if (verdict.outcome !== "filtered") return [];
  const message = `An event with this data would start no run. ${verdict.detail ?? "It does not pass the condition."}`;
  return [warningAt(["trigger", "where"], "filtered", message)];
}

function warnOfEvents({ outdatedBy, errors: [error] }: Rehearsed): Problem[] {
  const problems: Problem[] = [];
  if (outdatedBy) {
    const message = `The trigger event would start no run, since ${quote(outdatedBy.type)} came before it and occurred later.`;
    problems.push(warningAt(["events"], "outdated", message));
  }
  if (error) {
    const message = `The event ${quote(error.event.type)} is passed over, and Belfry would emit ${OWN_EVENTS.eventFailed}. ${error.detail}`;
    problems.push(warningAt(["events"], "event_failed", message));
  }
  return problems;
}

/** Types are compared exactly, so a slip would look like an event that came too late. */
function warnIfUnheard(automation: Automation, { events = [], called }: Rehearsal): Problem[] {
  const { trigger } = automation;
  const heard = [automation, ...(called?.values() ?? [])].flatMap(({ listensTo }) =>
    listensTo ? [...listensTo.awaited, ...listensTo.cancelOn] : [],
  );
  const starting = trigger.type === "event" ? trigger.event : [];
  const known = new Set([...heard, ...starting]);
  const index = events.findIndex(({ type }) => !known.has(type));
  const type = events[index]?.type;
  if (type === undefined) return [];
  const message = `Nothing in this automation listens for ${quote(type)}. ${suggest(type, [...known])}`;
  return [warningAt(["events", index, "type"], "unheard_event", message.trimEnd())];
}
