// A previewed run in words, as a list of what happens when.

import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import { linkInWords } from "../../../../src/core/links/wording.ts";
import { askedTimeOf } from "../../../../src/core/run/asked-time.ts";
import type { RunView, StepView } from "../../../../src/core/run/view.ts";
import type { ActionType, Sending } from "../../../../src/core/steps/action-type.ts";
import { collectionInWords } from "../../../../src/core/steps/collect.ts";
import { findStepType } from "../../../../src/core/steps/step-types.ts";
import { durationInWords } from "../../../../src/core/time/duration.ts";
import { whySkipped } from "../../../../src/core/topics/skipping.ts";
import { listWords, plural } from "../../../../src/core/wording.ts";
import { asList, asObject, asText } from "../../forms/written.ts";
import { callInWords, countsInWords } from "../../runs/calls.ts";
import { hasTimedOut, isTooLate } from "./path-taken.ts";

export interface Moment {
  at: string;
  /** Missing for the run's start and end. */
  step?: StepView;
  /** A wait is told twice: where it is entered, and where the run goes on. */
  kind: "start" | "entry" | "continuation" | "end";
  /** Text, with instants to be shown in the reader's zones. */
  words: (string | { at: string })[];
  /** Why its time moved. */
  reasons?: string[] | undefined;
  tone?: "warning" | "error";
  /** What is sent, set or received. */
  details?: JsonObject;
  /** What is sent, where some of it is shown apart from the details. */
  sending?: Sending;
}

type Telling = Omit<Moment, "at" | "step" | "kind">;

const STARTS = new Map([
  ["schedule", "Starts on schedule"],
  ["event", "Starts on an event"],
  ["call", "Starts"],
]);

/** A child is rehearsed to its own end, though its parent may give it up sooner, at `stoppedAt`. */
export function momentsOf(run: RunView & { reasons?: string[] }, stoppedAt?: string): Moment[] {
  const { trigger, key, accepted_at } = run;
  const start = `${STARTS.get(trigger.type) ?? "Starts by hand"}${key === null ? "" : `, with the key ${key}`}`;
  const data = run.parent === null ? {} : { details: { data: trigger.data as Json } };
  const moments: Moment[] = [
    { at: accepted_at, kind: "start", words: [start], reasons: run.reasons, ...data },
    ...run.steps.flatMap((step) => momentsOfStep(step, run)),
    { at: run.finished_at ?? accepted_at, kind: "end", ...endOf(run) },
  ];
  if (stoppedAt === undefined) return moments;
  const words = [`The run ${stoppedAt < accepted_at ? "never starts" : "is cancelled"}, as its caller stops waiting`];
  return [...moments.filter(({ at }) => at <= stoppedAt), { at: stoppedAt, kind: "end", words, tone: "warning" }];
}

export function timeBetween(from: string, to: string): string {
  return durationInWords(Date.parse(to) - Date.parse(from), 3);
}

function endOf({ status, accepted_at, finished_at, error, steps, result }: RunView): Telling {
  const took = finished_at && finished_at !== accepted_at ? ` after ${timeBetween(accepted_at, finished_at)}` : "";
  if (status === "succeeded") return { words: [`The run succeeds${took}`], details: { result: result as Json } };
  // A step that fails tells why itself.
  const when = steps.length === 0 ? " before its first step" : "";
  const why = steps.at(-1)?.status === "failed" ? "" : `${when}: ${error?.message}`;
  if (status === "failed") return { words: [`The run fails${took}${why}`], tone: "error" };
  const what = status === "expired" ? `expires${took}. ${error?.message ?? ""}` : `is cancelled by an event${took}`;
  return { words: [`The run ${what}`], tone: "warning" };
}

function momentsOfStep(step: StepView, run: RunView): Moment[] {
  const { started_at, error } = step;
  const input = isObject(step.input) ? step.input : undefined;
  const isFailedAtOnce =
    error !== null && step.attempts.length === 0 && !step.children && step.finished_at === started_at;
  const isNeverSent = isTooLate(step) && step.attempts.length === 0;
  const entry = input && !isFailedAtOnce && !isNeverSent ? entryOf(step, input, run) : undefined;
  const sequel = step.status === "failed" ? failureOf(step) : continuationOf(step);
  const moments: Moment[] = entry ? [{ at: started_at, step, kind: "entry", ...entry }] : [];
  if (sequel)
    moments.push({ at: step.finished_at ?? started_at, step, kind: entry ? "continuation" : "entry", ...sequel });
  return moments;
}

function entryOf(step: StepView, input: JsonObject, run: RunView): Telling {
  return { ...deedOf(step, input, run), reasons: isTooLate(step) ? undefined : step.reasons };
}

function deedOf(step: StepView, input: JsonObject, run: RunView): Telling {
  const { type, output } = step;
  const action = findStepType(type)?.action;
  const skipped = whySkipped(step);
  if (skipped) return { words: [`Is skipped, because ${skipped}`], tone: "warning" };
  if (action) return actionEntry(action, step, input);
  if (type === "delay") return delayEntry(step, input, run);
  if (type === "wait") {
    const until = step.wake_at !== null && step.wake_at < run.deadline ? step.wake_at : run.deadline;
    const events = listWords(asList(input.event).map(asText), "or");
    return { words: [`Waits for ${events} with the key ${asText(input.key)}, at most until `, { at: until }] };
  }
  if (type === "collect") return { words: [`Collects ${collectionInWords(input)}`] };
  if (type === "call") return { words: [`Calls ${callInWords(input)}`] };
  if (type === "branch") return { words: [input.matched ? `Matches ${asText(input.matched)}` : "Matches no case"] };
  if (type === "log") return { words: [`Logs: ${asText(input.message)}`] };
  if (type === "set") return { words: ["Sets"], details: isObject(output) ? output : {} };
  if (Array.isArray(input.events))
    return { words: [`Would send ${plural(input.events.length, "event")}`], details: input };
  return { words: ["Runs with"], details: input };
}

function actionEntry(action: ActionType, { output, error, links = [] }: StepView, input: JsonObject): Telling {
  const sending = action.describe(input);
  const { what, fields, content } = sending;
  const answer = output !== null && error === null ? action.describeResult(output as Json).answer : undefined;
  const details = Object.entries({
    ...fields,
    ...(content.html === undefined && content),
    ...Object.fromEntries(links.map((link, index) => [`link-${index + 1}`, linkInWords(link)])),
    "supposed answer": answer,
  });
  return {
    words: [`Would send ${what}`],
    sending,
    details: Object.fromEntries(details.filter(([, value]) => value !== undefined)) as JsonObject,
  };
}

function delayEntry(step: StepView, input: JsonObject, { deadline }: RunView): Telling {
  const { started_at, finished_at, wake_at, is_past } = step;
  const at = wake_at ?? started_at;
  const asked = askedTimeOf(step) ?? at;
  const offset =
    typeof input.until === "string" && input.offset ? [{ at: input.until }, ` moved by ${input.offset}`] : [];
  /** Where the time on show comes from. The step's reasons say why a window moved it. */
  const sourceOf = (shown: string): Moment["words"] => {
    if (shown === asked) return offset.length > 0 ? [". That is ", ...offset] : [];
    const passed = asked < started_at ? ", and has passed" : "";
    return [
      ". The time asked for is ",
      { at: asked },
      ...(offset.length > 0 ? [", which is ", ...offset] : []),
      passed,
    ];
  };
  if (is_past && finished_at === started_at && at >= started_at) {
    return { words: ["Does not wait, as ", { at }, " is too late"], tone: "warning" };
  }
  if (at <= started_at) {
    const passed = [asked, at].find((time) => time < started_at);
    if (passed) return { words: ["Does not wait, as ", { at: passed }, " has passed", ...sourceOf(passed)] };
    return { words: ["Goes on at once", ...sourceOf(at)] };
  }
  const words = [`Waits ${timeBetween(started_at, at)}, until `, { at }, ...sourceOf(at)];
  if (at < deadline) return { words };
  const advice = ", comes first. Raise the time limit in the settings.";
  return { words: [...words, ". The run's deadline, ", { at: deadline }, advice], tone: "warning" };
}

function continuationOf(step: StepView): Telling | undefined {
  const { type, status, started_at, finished_at, output } = step;
  if (isTooLate(step)) return { words: ["Is given up as too late"], reasons: step.reasons, tone: "warning" };
  if (status !== "succeeded" || finished_at === null) return undefined;
  if (type === "call") return callContinuation(step, finished_at);
  if (hasTimedOut(step)) return { words: [`No event came within ${timeBetween(started_at, finished_at)}`] };
  if (type === "collect" && isObject(output)) {
    const took = finished_at > started_at ? ` after ${timeBetween(started_at, finished_at)}` : "";
    const words = [`Continues${took} with ${plural(output.count as number, "event")}`];
    return { words, details: { events: output.events ?? [] } };
  }
  if (type === "wait" && isObject(output)) {
    return { words: [`Continues on the event ${asText(output.type)}`], details: { data: output.data ?? null } };
  }
  return finished_at > started_at ? { words: [`Continues after ${timeBetween(started_at, finished_at)}`] } : undefined;
}

function callContinuation(step: StepView, at: string): Telling | undefined {
  const { started_at, input, children } = step;
  if (children === undefined || asObject(input as Json).wait === false) return undefined;
  const took = timeBetween(started_at, at);
  if (hasTimedOut(step)) return { words: [`Time runs out after ${took}: ${countsInWords(children)}`], tone: "warning" };
  return { words: [`Continues${at > started_at ? ` after ${took}` : ""}: ${countsInWords(children)}`] };
}

function failureOf({ attempts, error }: StepView): Telling {
  const tries = attempts.length > 0 ? ` after ${plural(attempts.length, "attempt")}` : "";
  return { words: [`Fails${tries}: ${error?.message}`], tone: "error" };
}
