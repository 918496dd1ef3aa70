import type { ReactNode } from "react";
import { isObject, type JsonObject } from "../../../src/core/json.ts";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { answerInWords } from "../../../src/core/links/wording.ts";
import { askedTimeOf } from "../../../src/core/run/asked-time.ts";
import type { StepView } from "../../../src/core/run/view.ts";
import { collectionInWords } from "../../../src/core/steps/collect.ts";
import { findStepType } from "../../../src/core/steps/step-types.ts";
import { whySkipped } from "../../../src/core/topics/skipping.ts";
import { listWords, plural, shorten } from "../../../src/core/wording.ts";
import { hasTimedOut } from "../editor/preview/path-taken.ts";
import { Time } from "../time/time.tsx";
import { timeBetween } from "../time/words.ts";
import { callInWords } from "./calls.ts";
import { fetchedInWords, pagesTaken } from "./pages.ts";

const LONGEST_SUMMARY = 200;

type Summary = (step: StepView, input: JsonObject, output: JsonObject) => ReactNode;

const SUMMARIES: Record<string, Summary> = {
  delay: wakeSummary,
  wait: waitSummary,
  collect: collectSummary,
  call: callSummary,
  emit: (_step, { events }) => emitSummary(events as JsonObject[]),
  branch: (_step, { matched }) => (matched ? `Matched ${matched}` : "Matched no case"),
  set: (_step, _input, output) => `Set ${listWords(Object.keys(output)) || "nothing"}`,
  log: (_step, { message }) => (typeof message === "string" ? message : stringifyJson(message)),
};

/** One line on what the step did. */
export function stepSummary(step: StepView): ReactNode {
  const { type, input, output, error, started_at, finished_at } = step;
  const summary =
    error?.message ??
    actionSummary(step) ??
    SUMMARIES[type]?.(step, isObject(input) ? input : {}, isObject(output) ? output : {}) ??
    (finished_at && `Took ${timeBetween(started_at, finished_at)}`);
  const short = typeof summary === "string" ? shorten(summary, LONGEST_SUMMARY) : summary;
  if (step.reasons === undefined || error) return short;
  return (
    <>
      {heldOrPast(step) ?? short}
      <br />
      {step.reasons.join(" ")}
    </>
  );
}

/** What a delay's `window` or `not_after` has made of the delay, or of an action after it. */
function heldOrPast({ type, finished_at, held_until, is_past }: StepView): ReactNode {
  if (is_past && type !== "delay") return "Given up as too late";
  if (finished_at !== null || held_until === undefined) return undefined;
  return (
    <>
      Held by {type === "delay" ? "its" : "the delay's"} window until <Time at={held_until} relative="none" />
    </>
  );
}

function waitSummary({ status, started_at, finished_at }: StepView, input: JsonObject, output: JsonObject): ReactNode {
  const awaited = `${listWords((input.event ?? []) as string[], "or")} with the key ${input.key}`;
  if (finished_at === null) return `Waits for ${awaited}`;
  if (status !== "succeeded") return `Was waiting for ${awaited}`;
  const waited = timeBetween(started_at, finished_at);
  if (output.type === undefined) return `Timed out after ${waited} without ${awaited}`;
  return `Received ${output.type}${finished_at === started_at ? ", which had come earlier" : ` after ${waited}`}`;
}

function collectSummary({ started_at, finished_at }: StepView, input: JsonObject, { count }: JsonObject): string {
  const events = plural(count as number, "event");
  if (finished_at === null) return `Collects ${collectionInWords(input)}: ${events} so far`;
  return `Collected ${events}${finished_at > started_at ? ` in ${timeBetween(started_at, finished_at)}` : ""}`;
}

function callSummary(step: StepView, input: JsonObject): string {
  const { started_at, finished_at } = step;
  if (finished_at === null) return `Calls ${callInWords(input)}`;
  const timeout = hasTimedOut(step) ? `, and timed out after ${timeBetween(started_at, finished_at)}` : "";
  return `Called ${callInWords(input)}${timeout}`;
}

function emitSummary(events: JsonObject[]): string {
  const types = listWords([...new Set(events.map(({ type }) => String(type)))]);
  return events.length === 0
    ? "Sent no event, as the list was empty"
    : `Sent ${plural(events.length, "event")}: ${types}`;
}

function actionSummary(step: StepView): string | undefined {
  const { type, input, output, attempts, finished_at, fetched } = step;
  const action = findStepType(type)?.action;
  if (action === undefined || !isObject(input)) return undefined;
  const { what, brief = what } = action.describe(input);
  const answer = isObject(output) ? action.describeResult(output).answer : undefined;
  const skipped = whySkipped(step);
  if (skipped) return `Skipped ${brief}, because ${skipped}`;
  if (fetched) return `${brief}: ${fetchedInWords(fetched)}${finished_at === null ? " so far" : ""}`;
  if (pagesTaken(step) !== undefined) return `${brief} answered ${answer}`;
  if (!action.isMessage) return `${brief}${answer ? ` answered ${answer}` : ""}${attemptsInWords(attempts)}`;
  const last = attempts.at(-1)?.status;
  const isSending = finished_at === null || last === "running";
  const verb = last === "succeeded" ? "Sent" : isSending ? "Sending" : "Was about to send";
  const reply = step.answer ? `. ${answerInWords(step.answer)}` : "";
  return `${verb} ${brief}${attemptsInWords(attempts)}${reply}`;
}

/** A long poll keeps only its last attempts, so their number is the last one's. */
function attemptsInWords(attempts: StepView["attempts"]): string {
  const count = attempts.at(-1)?.number ?? 0;
  return count > 1 ? `, ${plural(count, "attempt")}` : "";
}

function wakeSummary(step: StepView): ReactNode {
  const { status, started_at, wake_at, moved_from, finished_at, is_past } = step;
  if (wake_at === null) return null;
  const time = <Time at={wake_at} relative="none" />;
  if (finished_at === null)
    return (
      <>
        {moved_from === null ? "Set" : "Moved by an operator"} to wake {time}
      </>
    );
  if (status !== "succeeded") return <>Would have woken {time}</>;
  if (is_past && wake_at >= started_at) return "It was too late to go on";
  if (moved_from !== null) return `Waited ${timeBetween(started_at, finished_at)}, as an operator moved its wake time`;
  if (wake_at <= started_at && finished_at === started_at) {
    const passed = [askedTimeOf(step) ?? wake_at, wake_at].find((each) => each < started_at);
    if (passed === undefined) return "Went on at once";
    return (
      <>
        Went on at once, since <Time at={passed} relative="none" /> had passed
      </>
    );
  }
  return (
    <>
      Waited {timeBetween(started_at, finished_at)}, to wake {time}
    </>
  );
}
