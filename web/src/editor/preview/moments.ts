// A previewed run in words, as a list of what happens when.
import { isObject, type JsonObject } from "../../../../src/core/json.ts";
import type { RunView, StepView } from "../../../../src/core/run/view.ts";
import { durationInWords } from "../../../../src/core/time/duration.ts";
import { listWords, plural } from "../../../../src/core/wording.ts";
import { asList, asText } from "../../forms/written.ts";
import { hasTimedOut } from "./path-taken.ts";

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
}

type Telling = Omit<Moment, "at" | "step" | "kind">;

const STARTS = new Map([
  ["schedule", "Starts on schedule"],
  ["event", "Starts on an event"],
]);

export function momentsOf(run: RunView & { reasons?: string[] }): Moment[] {
  const { trigger, key, accepted_at } = run;
  const start = `${STARTS.get(trigger.type) ?? "Starts by hand"}${key === null ? "" : `, with the key ${key}`}`;
  return [
    { at: accepted_at, kind: "start", words: [start], reasons: run.reasons },
    ...run.steps.flatMap((step) => momentsOfStep(step, run)),
    { at: run.finished_at ?? accepted_at, kind: "end", ...endOf(run) },
  ];
}

export function timeBetween(from: string, to: string): string {
  return durationInWords(Date.parse(to) - Date.parse(from), 3);
}

function endOf({ status, accepted_at, finished_at, error }: RunView): Telling {
  const took = finished_at && finished_at !== accepted_at ? ` after ${timeBetween(accepted_at, finished_at)}` : "";
  if (status === "succeeded") return { words: [`The run succeeds${took}`] };
  if (status === "failed") return { words: [`The run fails${took}`], tone: "error" };
  const what = status === "expired" ? `expires${took}. ${error?.message ?? ""}` : `is cancelled by an event${took}`;
  return { words: [`The run ${what}`], tone: "warning" };
}

function momentsOfStep(step: StepView, run: RunView): Moment[] {
  const { started_at, error } = step;
  const input = isObject(step.input) ? step.input : undefined;
  const isFailedAtOnce = error !== null && step.attempts.length === 0 && step.finished_at === started_at;
  const entry = input && !isFailedAtOnce ? entryOf(step, input, run) : undefined;
  const sequel = step.status === "failed" ? failureOf(step) : continuationOf(step);
  const moments: Moment[] = entry ? [{ at: started_at, step, kind: "entry", ...entry }] : [];
  if (sequel)
    moments.push({ at: step.finished_at ?? started_at, step, kind: entry ? "continuation" : "entry", ...sequel });
  return moments;
}

function entryOf(step: StepView, input: JsonObject, run: RunView): Telling {
  const { type, output, attempts } = step;
  if (type === "delay") return { ...delayEntry(step, input, run), reasons: step.reasons };
  if (type === "wait") {
    const until = step.wake_at !== null && step.wake_at < run.deadline ? step.wake_at : run.deadline;
    const events = listWords(asList(input.event).map(asText), "or");
    return { words: [`Waits for ${events} with the key ${asText(input.key)}, at most until `, { at: until }] };
  }
  if (type === "branch") return { words: [input.matched ? `Matches ${asText(input.matched)}` : "Matches no case"] };
  if (type === "log") return { words: [`Logs: ${asText(input.message)}`] };
  if (type === "set") return { words: ["Sets"], details: isObject(output) ? output : {} };
  if (type === "http") {
    const { method, url, ...details } = input;
    const answer = isObject(output) && step.error === null ? { "supposed answer": asText(output.status) } : undefined;
    return { words: [`Would send ${asText(method)} ${asText(url)}`], details: { ...details, ...answer } };
  }
  if (Array.isArray(input.events))
    return { words: [`Would send ${plural(input.events.length, "event")}`], details: input };
  // A mail's own id and date say nothing about the draft.
  const { message_id, date, ...details } = input;
  return { words: [attempts.length > 0 ? "Would send" : "Runs with"], details };
}

function delayEntry(
  { started_at, finished_at, wake_at, is_past }: StepView,
  input: JsonObject,
  { deadline }: RunView,
): Telling {
  const at = wake_at ?? started_at;
  const source =
    typeof input.until === "string" && input.offset
      ? [". That is ", { at: input.until }, ` moved by ${input.offset}`]
      : [];
  if (is_past && finished_at === started_at && at >= started_at) {
    return { words: ["Does not wait, as ", { at }, " is too late"], tone: "warning" };
  }
  if (at <= started_at) {
    return { words: ["Does not wait, as ", { at }, at < started_at ? " has passed" : " is now", ...source] };
  }
  const words = [`Waits ${timeBetween(started_at, at)}, until `, { at }, ...source];
  if (at < deadline) return { words };
  const advice = ", comes first. Raise the time limit in the settings.";
  return { words: [...words, ". The run's deadline, ", { at: deadline }, advice], tone: "warning" };
}

function continuationOf(step: StepView): Telling | undefined {
  const { type, status, started_at, finished_at, output } = step;
  if (status !== "succeeded" || finished_at === null) return undefined;
  if (hasTimedOut(step)) return { words: [`No event came within ${timeBetween(started_at, finished_at)}`] };
  if (type === "wait" && isObject(output)) {
    return { words: [`Continues on the event ${asText(output.type)}`], details: { data: output.data ?? null } };
  }
  return finished_at > started_at ? { words: [`Continues after ${timeBetween(started_at, finished_at)}`] } : undefined;
}

function failureOf({ attempts, error }: StepView): Telling {
  const tries = attempts.length > 0 ? ` after ${plural(attempts.length, "attempt")}` : "";
  return { words: [`Fails${tries}: ${error?.message}`], tone: "error" };
}
