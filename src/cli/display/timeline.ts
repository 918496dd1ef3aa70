// A run as rows of time, step and what happened. A preview and a real run read alike.
import type { EventContent } from "../../core/event/event.ts";
import { isObject } from "../../core/json.ts";
import type { RunView, StepView } from "../../core/run/view.ts";
import { listWords, plural, shorten } from "../../core/wording.ts";
import { type Line, type Span, styled } from "../output.ts";
import { ACTION_TYPES, attemptLines, sendingLines } from "./action-lines.ts";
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
  const moments = [
    startOf(run, telling),
    ...run.steps.flatMap((step) => momentsOf(step, run, telling)),
    ...endOf(run, telling),
  ];
  const times = moments.map(({ at }) => secondIn(telling.zone, at));
  return table(
    moments.flatMap(({ step, lines: [first = "", ...rest] }, index) => [
      [times[index] === times[index - 1] ? "" : (times[index] as string), styled("bold", step), first],
      ...rest.map((line) => ["", "", line]),
    ]),
  );
}

function startOf({ trigger, accepted_at, key }: RunView, { zone }: Telling): Moment {
  const occurrence = secondIn(zone, trigger.scheduled_at);
  const isForAnotherTime = occurrence !== secondIn(zone, accepted_at);
  const hasData = !isObject(trigger.data) || Object.keys(trigger.data).length > 0;
  const how = trigger.event ? `on the event ${trigger.event}` : trigger.type === "schedule" ? "on schedule" : "by hand";
  return {
    at: accepted_at,
    step: "(start)",
    lines: [
      `${how}${isForAnotherTime ? `, for ${occurrence}` : ""}${key === null ? "" : `, with the key ${key}`}`,
      ...(hasData ? valueLines(trigger.data) : []),
    ],
  };
}

function endOf(
  { status, accepted_at, finished_at, error, cancelled_by, steps }: RunView,
  { isPreview }: Telling,
): Moment[] {
  if (finished_at === null) return [];
  const took = isPreview && finished_at === accepted_at ? "" : ` after ${timeBetween(accepted_at, finished_at)}`;
  const isUntold = error !== null && (status === "expired" || steps.length === 0);
  const lines = [
    statusSpan(status, status + took),
    ...(isUntold ? [error.message] : []),
    ...(cancelled_by ? [cancellation(cancelled_by)] : []),
  ];
  return [{ at: finished_at, step: "(end)", lines }];
}

function momentsOf(step: StepView, run: RunView, telling: Telling): Moment[] {
  const moments: Moment[] = [];
  const add = (at: string, ...lines: Span[]): void => void moments.push({ at, step: step.id, lines });
  const { type, input, output, error, started_at, finished_at, wake_at } = step;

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
  } else if (ACTION_TYPES.includes(type) && input !== null) {
    add(started_at, ...sendingLines(step, telling.isPreview));
    const dropped = (step.attempts[0]?.number ?? 1) - 1;
    if (dropped > 0) add(started_at, styled("dim", `… ${plural(dropped, "earlier attempt")}`));
    for (const attempt of step.attempts) {
      add(attempt.finished_at ?? attempt.started_at, ...attemptLines(attempt, step, telling.isPreview));
    }
    if (step.status === "waiting" && wake_at !== null) {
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

function delayEntry(
  { input, started_at, finished_at, moved_from, is_past, reasons = [] }: StepView,
  wakeAt: string,
  run: RunView,
  { zone }: Telling,
): Span[] {
  const given = input as { until?: string; offset?: string };
  const time = secondIn(zone, wakeAt);
  const lines: Span[] = [
    is_past && finished_at === started_at && wakeAt >= started_at
      ? `does not wait: ${time} is too late`
      : wakeAt > started_at
        ? `waits ${timeBetween(started_at, wakeAt)}, until ${time}`
        : `goes on at once: ${time} ${wakeAt < started_at ? "has passed" : "is now"}`,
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
  if (type === "emit") return emitLines((input as { events: EventContent[] }).events);
  if (type !== "log") return [type];
  const lines = valueLines(message);
  return lines.length === 1 ? [`logs: ${lines.join("").trim()}`] : ["logs:", ...lines];
}

function emitLines(events: EventContent[]): Span[] {
  const shown = events.slice(0, MOST_LINES).map(({ type, key, data }) => {
    return `  ${type}${key === null ? "" : ` with the key ${key}`} ${shorten(JSON.stringify(data), WIDEST_INLINE_JSON)}`;
  });
  return [
    `emits ${plural(events.length, "event")}`,
    ...shown,
    ...(events.length > MOST_LINES ? ["  …; --json has all"] : []),
  ];
}
