// A run as rows of time, step and what happened. A preview and a real run read alike.

import { upgradeInWords } from "../../contract/words.ts";
import type { EventContent } from "../../core/event/event.ts";
import type { JsonObject } from "../../core/json.ts";
import { isObject, type Json } from "../../core/json.ts";
import { stringifyJson } from "../../core/json-text.ts";
import { askedTimeOf } from "../../core/run/asked-time.ts";
import type { RunView, StepView } from "../../core/run/view.ts";
import { collectionInWords } from "../../core/steps/collect.ts";
import { findStepType } from "../../core/steps/step-types.ts";
import { whySkipped } from "../../core/topics/skipping.ts";
import { listWords, plural, shorten } from "../../core/wording.ts";
import { type Line, type Span, styled } from "../output.ts";
import { attemptLines, linkLines, sendingLines } from "./action-lines.ts";
import { callLines, outcomeOfCall } from "./call-lines.ts";
import { cancellation } from "./run-state.ts";
import { statusSpan } from "./status.ts";
import { table } from "./table.ts";
import { secondIn, timeBetween } from "./times.ts";
import { MOST_LINES, valueLines, WIDEST_INLINE_JSON } from "./value-lines.ts";

export interface Telling {
  zone: string | null;
  isPreview: boolean;
}

interface Moment {
  at: string;
  step: string;
  lines: Span[];
}

export function timeline(run: RunView, telling: Telling): Line[] {
  const start = startOf(run, telling);
  if (run.steps_omitted) start.lines.push(styled("dim", `(${plural(run.steps_omitted, "step")} left out here)`));
  const moments = run.steps.flatMap((step) => momentsOf(step, run, telling));
  for (const upgrade of run.upgrades ?? []) {
    const index = moments.findIndex(({ at }) => at > upgrade.at);
    moments.splice(index < 0 ? moments.length : index, 0, {
      at: upgrade.at,
      step: "(upgrade)",
      lines: [upgradeInWords(upgrade)],
    });
  }
  return rowsOf([start, ...moments, ...endOf(run, telling)], telling);
}

/** Some of a run's steps, without its start and end. */
export function stepLines(steps: StepView[], run: RunView, telling: Telling): Line[] {
  return rowsOf(
    steps.flatMap((step) => momentsOf(step, run, telling)),
    telling,
  );
}

function rowsOf(moments: Moment[], telling: Telling): Line[] {
  const times = moments.map(({ at }) => secondIn(telling.zone, at));
  return table(
    moments.flatMap(({ step, lines: [first = "", ...rest] }, index) => [
      [times[index] === times[index - 1] ? "" : (times[index] as string), styled("bold", step), first],
      ...rest.map((line) => ["", "", line]),
    ]),
  );
}

function startOf({ trigger, accepted_at, key, subject, parent }: RunView, { zone }: Telling): Moment {
  const occurrence = secondIn(zone, trigger.scheduled_at);
  const isForAnotherTime = occurrence !== secondIn(zone, accepted_at);
  const hasData = !isObject(trigger.data) || Object.keys(trigger.data).length > 0;
  const cause = trigger.event
    ? `on the event ${trigger.event}`
    : trigger.type === "schedule"
      ? trigger.backfill
        ? "by a backfill"
        : "on schedule"
      : trigger.type === "call"
        ? `by a call${parent ? ` of ${parent}` : ""}`
        : "by hand";
  const how = trigger.repeat_of ? `by hand, with the data of ${trigger.repeat_of}` : cause;
  return {
    at: accepted_at,
    step: "(start)",
    lines: [
      `${how}${isForAnotherTime ? `, for ${occurrence}` : ""}${key === null ? "" : `, with the key ${key}`}`,
      ...(subject === null ? [] : [`about ${subject}`]),
      ...(hasData ? valueLines(trigger.data) : []),
    ],
  };
}

function endOf(
  { status, accepted_at, finished_at, error, cancelled_by, steps, result }: RunView,
  { isPreview }: Telling,
): Moment[] {
  if (finished_at === null) return [];
  const took = isPreview && finished_at === accepted_at ? "" : ` after ${timeBetween(accepted_at, finished_at)}`;
  const isUntold = error !== null && (status === "expired" || steps.at(-1)?.status !== "failed");
  const lines = [
    statusSpan(status, status + took),
    ...(isUntold ? [error.message] : []),
    ...(cancelled_by ? [cancellation(cancelled_by)] : []),
    ...(result === null ? [] : ["with the result", ...valueLines(result)]),
  ];
  return [{ at: finished_at, step: "(end)", lines }];
}

function momentsOf(step: StepView, run: RunView, telling: Telling): Moment[] {
  const moments: Moment[] = [];
  const add = (at: string, ...lines: Span[]): void => void moments.push({ at, step: step.id, lines });
  const { type, input, output, error, started_at, finished_at, wake_at } = step;
  const action = findStepType(type)?.action;

  if (type === "delay" && wake_at !== null) {
    add(started_at, ...delayEntry(step, wake_at, run, telling));
    if (step.status === "succeeded" && finished_at !== null && finished_at > started_at) {
      add(finished_at, `continues after ${timeBetween(started_at, finished_at)}`);
    }
  } else if (type === "wait" && input !== null) {
    const { event, key } = input as { event: string[]; key: string };
    const until =
      wake_at === null || wake_at > run.deadline
        ? `the run's deadline, ${secondIn(telling.zone, run.deadline)}`
        : secondIn(telling.zone, wake_at);
    add(started_at, `waits for ${listWords(event, "or")} with the key ${key}, until ${until}`);
    if (step.status === "succeeded" && finished_at !== null) {
      add(
        finished_at,
        ...(isObject(output) ? [`takes the event ${output.type}`, ...valueLines(output.data)] : ["times out"]),
      );
    }
  } else if (type === "collect" && input !== null) {
    const { count, events = [] } = output as { count: number; events?: EventContent[] };
    const reasons = (step.reasons ?? []).map((reason) => styled("dim", `  ${reason}`));
    add(started_at, `collects ${collectionInWords(input as JsonObject)}`, ...reasons);
    add(
      finished_at ?? started_at,
      `has ${plural(count, "event")}${finished_at ? "" : " so far"}`,
      ...eventLines(events),
    );
  } else if (type === "call" && input !== null) {
    add(started_at, ...callLines(step));
    if (output !== null) add(finished_at ?? started_at, ...outcomeOfCall(step));
  } else if (action && input !== null) {
    add(
      started_at,
      ...sendingLines(action.describe(input as Json), telling.isPreview || step.attempts.length === 0),
      ...linkLines(step),
    );
    const dropped = (step.attempts[0]?.number ?? 1) - 1;
    if (dropped > 0) add(started_at, styled("dim", `… ${plural(dropped, "earlier attempt")}`));
    for (const attempt of step.attempts) {
      add(attempt.finished_at ?? attempt.started_at, ...attemptLines(action, attempt, step, telling.isPreview));
    }
    if (step.fetched)
      moments
        .at(-1)
        ?.lines.push(`has ${plural(step.fetched.items, "item")} from ${plural(step.fetched.pages, "page")}`);
    const reasons = (step.reasons ?? []).map((reason) => styled("dim", `  ${reason}`));
    const skipped = whySkipped(step);
    if (skipped) add(finished_at ?? started_at, styled("yellow", `is skipped, because ${skipped}`));
    if (step.is_past) add(finished_at ?? started_at, styled("yellow", "is given up as too late"), ...reasons);
    else moments.at(-1)?.lines.push(...reasons);
    if (step.status === "waiting" && step.held_until) {
      moments.at(-1)?.lines.push(statusSpan("waiting", `is held until ${secondIn(telling.zone, step.held_until)}`));
    } else if (step.status === "waiting" && wake_at !== null) {
      const verb = run.waiting?.reason === "poll" ? "asks" : "tries";
      moments.at(-1)?.lines.push(statusSpan("waiting", `${verb} again at ${secondIn(telling.zone, wake_at)}`));
    }
  } else if (error === null) add(started_at, ...instantStepLines(type, input, output));

  if (error !== null) {
    const last = step.attempts.at(-1);
    const words =
      last?.error?.message === error.message
        ? `fails after ${plural(last.number, "attempt")}`
        : `fails: ${error.message}`;
    add(finished_at ?? started_at, statusSpan("failed", words));
  }
  return moments;
}

function delayEntry(step: StepView, wakeAt: string, run: RunView, { zone }: Telling): Span[] {
  const { input, started_at, finished_at, moved_from, is_past, reasons = [] } = step;
  const asked = askedTimeOf(step) ?? wakeAt;
  const passed = [asked, wakeAt].find((at) => at < started_at);
  const atOnce = passed ? `: ${secondIn(zone, passed)} has passed` : "";
  const given = input as { until?: string; offset?: string };
  const time = secondIn(zone, wakeAt);
  const lines: Span[] = [
    is_past && finished_at === started_at && wakeAt >= started_at
      ? `does not wait: ${time} is too late`
      : wakeAt > started_at
        ? `waits ${timeBetween(started_at, wakeAt)}, until ${time}`
        : `goes on at once${atOnce}`,
  ];
  if (moved_from) lines.push(styled("dim", `  moved by an operator from ${secondIn(zone, moved_from)}`));
  if (given.until && given.offset)
    lines.push(styled("dim", `  ${secondIn(zone, given.until)}, offset ${given.offset}`));
  for (const reason of reasons) lines.push(styled("dim", `  ${reason}`));
  if (wakeAt >= run.deadline && !is_past) {
    lines.push(styled("yellow", `the run's deadline, ${secondIn(zone, run.deadline)}, comes first`));
  }
  return lines;
}

function instantStepLines(type: string, input: unknown, output: unknown): Span[] {
  const { message, matched } = isObject(input) ? input : ({} as Record<string, unknown>);
  if (type === "branch") return [matched ? `matches ${matched}` : "matches no case"];
  if (type === "set") return ["sets", ...valueLines(output)];
  if (type === "emit") {
    const { events } = input as { events: EventContent[] };
    return [`emits ${plural(events.length, "event")}`, ...eventLines(events)];
  }
  if (type !== "log") return [type];
  const lines = valueLines(message);
  return lines.length === 1 ? [`logs: ${lines.join("").trim()}`] : ["logs:", ...lines];
}

function eventLines(events: EventContent[]): Span[] {
  const shown = events.slice(0, MOST_LINES).map(({ type, key, data }) => {
    return `  ${type}${key === null ? "" : ` with the key ${key}`} ${shorten(stringifyJson(data), WIDEST_INLINE_JSON)}`;
  });
  return [...shown, ...(events.length > MOST_LINES ? ["  …; --json has all"] : [])];
}
