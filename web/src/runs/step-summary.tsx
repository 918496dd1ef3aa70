import type { ReactNode } from "react";
import { isObject, type JsonObject } from "../../../src/core/json.ts";
import type { StepView } from "../../../src/core/run/view.ts";
import { listWords, plural, shorten } from "../../../src/core/wording.ts";
import { Time } from "../time/time.tsx";
import { timeBetween } from "../time/words.ts";

const LONGEST_SUMMARY = 200;

type Summary = (step: StepView, input: JsonObject, output: JsonObject) => ReactNode;

const SUMMARIES: Record<string, Summary> = {
  delay: delaySummary,
  wait: waitSummary,
  emit: (_step, { events }) => emitSummary(events as JsonObject[]),
  email: (step, { to, subject }) => sendingSummary(step, `“${subject}” to ${[to].flat().join(", ")}`),
  sms: (step, { to, text }) => sendingSummary(step, `to ${to}: “${text}”`),
  branch: (_step, { matched }) => (matched ? `Matched ${matched}` : "Matched no case"),
  set: (_step, _input, output) => `Set ${listWords(Object.keys(output)) || "nothing"}`,
  log: (_step, { message }) => (typeof message === "string" ? message : JSON.stringify(message)),
  http: ({ attempts }, { method, url }, { status }) =>
    `${method} ${url}${status ? ` answered ${status}` : ""}${attemptsInWords(attempts)}`,
};

/** One line on what the step did. */
export function stepSummary(step: StepView): ReactNode {
  const { type, input, output, error, started_at, finished_at } = step;
  const summary =
    error?.message ??
    SUMMARIES[type]?.(step, isObject(input) ? input : {}, isObject(output) ? output : {}) ??
    (finished_at && `Took ${timeBetween(started_at, finished_at)}`);
  return typeof summary === "string" ? shorten(summary, LONGEST_SUMMARY) : summary;
}

function waitSummary({ status, started_at, finished_at }: StepView, input: JsonObject, output: JsonObject): ReactNode {
  const awaited = `${listWords((input.event ?? []) as string[], "or")} with the key ${input.key}`;
  if (finished_at === null) return `Waits for ${awaited}`;
  if (status !== "succeeded") return `Was waiting for ${awaited}`;
  const waited = timeBetween(started_at, finished_at);
  if (output.type === undefined) return `Timed out after ${waited} without ${awaited}`;
  return `Received ${output.type}${finished_at === started_at ? ", which had come earlier" : ` after ${waited}`}`;
}

function emitSummary(events: JsonObject[]): string {
  const types = listWords([...new Set(events.map(({ type }) => String(type)))]);
  return events.length === 0
    ? "Sent no event, as the list was empty"
    : `Sent ${plural(events.length, "event")}: ${types}`;
}

function sendingSummary({ attempts, finished_at }: StepView, what: string): string {
  const verb =
    attempts.at(-1)?.status === "succeeded" ? "Sent" : finished_at === null ? "Sending" : "Was about to send";
  return `${verb} ${what}${attemptsInWords(attempts)}`;
}

/** A long poll keeps only its last attempts, so their number is the last one's. */
function attemptsInWords(attempts: StepView["attempts"]): string {
  const count = attempts.at(-1)?.number ?? 0;
  return count > 1 ? `, ${plural(count, "attempt")}` : "";
}

function delaySummary(step: StepView): ReactNode {
  return step.reasons ? (
    <>
      {wakeSummary(step)}. {step.reasons.join(" ")}
    </>
  ) : (
    wakeSummary(step)
  );
}

function wakeSummary({
  status,
  started_at,
  wake_at,
  moved_from,
  finished_at,
  held_until,
  is_past,
}: StepView): ReactNode {
  if (wake_at === null) return null;
  const time = <Time at={wake_at} relative="none" />;
  if (finished_at === null && held_until)
    return (
      <>
        Held by its window until <Time at={held_until} relative="none" />
      </>
    );
  if (finished_at === null)
    return (
      <>
        {moved_from === null ? "Set" : "Moved by an operator"} to wake {time}
      </>
    );
  if (status !== "succeeded") return <>Would have woken {time}</>;
  if (is_past && wake_at >= started_at) return "It was too late to go on";
  if (moved_from !== null) return `Waited ${timeBetween(started_at, finished_at)}, as an operator moved its wake time`;
  if (wake_at <= started_at) return <>Went on at once, since {time} had passed</>;
  return (
    <>
      Waited {timeBetween(started_at, finished_at)}, to wake {time}
    </>
  );
}
