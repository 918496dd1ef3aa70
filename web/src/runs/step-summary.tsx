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
  wait: ({ status }, _input, { type }) =>
    status !== "succeeded" ? undefined : type ? `Received ${type}` : "Timed out",
  branch: (_step, { matched }) => (matched ? `Matched ${matched}` : "Matched no case"),
  set: (_step, _input, output) => `Set ${listWords(Object.keys(output)) || "nothing"}`,
  log: (_step, { message }) => (typeof message === "string" ? message : JSON.stringify(message)),
  http: ({ attempts }, { method, url }, { status }) =>
    `${method} ${url}${status ? ` answered ${status}` : ""}${attempts.length > 1 ? `, ${plural(attempts.length, "attempt")}` : ""}`,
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

function delaySummary({ status, started_at, wake_at, moved_from, finished_at }: StepView): ReactNode {
  if (wake_at === null) return null;
  const time = <Time at={wake_at} relative="none" />;
  if (finished_at === null) return <>Set to wake {time}</>;
  if (status !== "succeeded") return <>Would have woken {time}</>;
  if (moved_from !== null) return `Waited ${timeBetween(started_at, finished_at)}, as an operator moved its wake time`;
  if (wake_at <= started_at) return <>Went on at once, since {time} had passed</>;
  return (
    <>
      Waited {timeBetween(started_at, finished_at)}, to wake {time}
    </>
  );
}
