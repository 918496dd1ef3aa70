// What an action sends, and what became of each attempt.

import type { Json } from "../../core/json.ts";
import { isObject } from "../../core/json.ts";
import { answerInWords, linkInWords } from "../../core/links/wording.ts";
import type { StepView } from "../../core/run/view.ts";
import type { ActionType, Sending } from "../../core/steps/action-type.ts";
import { shorten } from "../../core/wording.ts";
import { type Span, styled } from "../output.ts";
import { statusSpan } from "./status.ts";
import { timeBetween } from "./times.ts";
import { LONGEST_VALUE, valueLines } from "./value-lines.ts";

type Attempt = StepView["attempts"][number];

export function sendingLines({ what, fields, content, attachments = [] }: Sending, isPreview: boolean): Span[] {
  const contentLines = Object.entries(content).flatMap(([format, value]) =>
    value === undefined ? [] : [...(format === "html" ? [styled("dim", "  as HTML:")] : []), ...valueLines(value)],
  );
  const attachmentLines = attachments.flatMap(({ name, about, text }) => [
    ...fieldLines({ attachment: about ? `${name}, ${about}` : name }),
    ...(text ? valueLines(text) : []),
  ]);
  return [`${isPreview ? "would send" : "sends"} ${what}`, ...fieldLines(fields), ...contentLines, ...attachmentLines];
}

export function linkLines({ links = [], answer }: StepView): Span[] {
  const lines = links.map((link, index) => styled("dim", `  link-${index + 1}: ${linkInWords(link)}`));
  return answer ? [...lines, `  ${answerInWords(answer)}, as the event ${answer.event_id}`] : lines;
}

export function attemptLines(action: ActionType, attempt: Attempt, step: StepView, isPreview: boolean): Span[] {
  const hops = (attempt.redirects ?? []).map(({ status, method, url }) =>
    styled("dim", `attempt ${attempt.number} was redirected (${status}) to ${method} ${url}`),
  );
  return [...hops, ...outcomeLines(action, attempt, step, isPreview)];
}

function outcomeLines(action: ActionType, attempt: Attempt, step: StepView, isPreview: boolean): Span[] {
  const { number, status, error, started_at, finished_at } = attempt;
  if (status === "running") return [statusSpan("running", `attempt ${number} is in flight`)];
  const how = attempt.is_outcome_unknown ? "failed, but may have taken effect" : status;
  if (error !== null) return [styled("yellow", `attempt ${number} ${how}: ${error.message}`)];
  const took = timeBetween(started_at, finished_at ?? started_at);
  const isPaged = step.fetched !== undefined || (isObject(step.output) && step.output.pages !== undefined);
  // Of a poll's answers, only the latest is kept.
  if (attempt !== step.attempts.at(-1) || step.output === null)
    return [`attempt ${number} ${isPaged ? "got a page" : "did not meet the condition"}`];
  const { answer, id, content = null, warning } = action.describeResult(step.output as Json);
  const [supposed, real] = resultInWords(answer, isPaged);
  const words = isPreview ? `supposing ${supposed}` : `attempt ${number} ${real} in ${took}${id ? `, as ${id}` : ""}`;
  if (warning) return [words, styled("yellow", `  ${warning}`)];
  return [words, ...(content === null || content === "" ? [] : valueLines(content))];
}

/** What follows "supposing", and what follows "attempt 1". */
function resultInWords(answer: string | undefined, isPaged: boolean): [string, string] {
  if (answer === undefined) return ["that it is accepted", "was accepted"];
  if (isPaged) return [`that it finds ${answer}`, `got the last page (${answer})`];
  return [`the answer ${answer}`, `got the answer ${answer}`];
}

function fieldLines(fields: Sending["fields"]): Span[] {
  return Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [styled("dim", `  ${name}: ${shorten([value].flat().join(", "), LONGEST_VALUE)}`)],
  );
}
