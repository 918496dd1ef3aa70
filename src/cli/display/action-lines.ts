// What an action sends, and what became of each attempt.
import type { StepView } from "../../core/run/view.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import type { HttpRequest } from "../../core/steps/http/http.ts";
import type { HttpResponse } from "../../core/steps/http/response.ts";
import type { Sms } from "../../core/steps/sms.ts";
import { shorten } from "../../core/wording.ts";
import { type Span, styled } from "../output.ts";
import { statusSpan } from "./status.ts";
import { timeBetween } from "./times.ts";
import { LONGEST_VALUE, valueLines } from "./value-lines.ts";

export const ACTION_TYPES = ["http", "email", "sms"];

export function sendingLines({ type, input }: StepView, isPreview: boolean): Span[] {
  const sends = isPreview ? "would send" : "sends";
  if (type === "email") {
    const { connection, from, to, cc, bcc, reply_to, subject, text, html } = input as Mail;
    return [
      `${sends} an email through ${connection}`,
      ...fieldLines({ from, to, cc, bcc, "reply-to": reply_to, subject }),
      ...(text === undefined ? [] : valueLines(text)),
      ...(html === undefined ? [] : [styled("dim", "  as HTML:"), ...valueLines(html)]),
    ];
  }
  if (type === "sms") {
    const { connection, from, to, text } = input as Sms;
    return [`${sends} a text message through ${connection}`, ...fieldLines({ from, to }), ...valueLines(text)];
  }
  const { method, url, headers, json, body } = input as HttpRequest;
  const content = json === undefined ? body : json;
  return [`${sends} ${method} ${url}`, ...fieldLines(headers), ...(content === undefined ? [] : valueLines(content))];
}

export function attemptLines(attempt: StepView["attempts"][number], step: StepView, isPreview: boolean): Span[] {
  const { number, status, error, started_at, finished_at } = attempt;
  if (status === "running") return [statusSpan("running", `attempt ${number} is in flight`)];
  if (error !== null) return [styled("yellow", `attempt ${number} ${status}: ${error.message}`)];
  const took = timeBetween(started_at, finished_at ?? started_at);
  if (step.type !== "http") {
    const { message_id } = step.output as { message_id: string };
    return [
      isPreview ? "supposing that it is accepted" : `attempt ${number} was accepted in ${took}, as ${message_id}`,
    ];
  }
  // Of a poll's answers, only the latest is kept.
  if (attempt !== step.attempts.at(-1) || step.output === null) return [`attempt ${number} did not meet the condition`];
  const response = step.output as HttpResponse;
  const words = isPreview
    ? `supposing the answer ${response.status}`
    : `attempt ${number} got the answer ${response.status} in ${took}`;
  return [words, ...(response.body === null || response.body === "" ? [] : valueLines(response.body))];
}

function fieldLines(fields: Record<string, string | string[] | undefined>): Span[] {
  return Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [styled("dim", `  ${name}: ${shorten([value].flat().join(", "), LONGEST_VALUE)}`)],
  );
}
