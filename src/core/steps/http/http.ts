import { z } from "zod";
import { anyValue, condition, namedValues, render, text } from "../../expression/fields.ts";
import type { Value } from "../../expression/values.ts";
import type { Json } from "../../json.ts";
import { resourceName } from "../../resources/names.ts";
import { choice, duration } from "../../schema/fields.ts";
import { DAY, HOUR, SECOND } from "../../time/units.ts";
import { listWords } from "../../wording.ts";
import { actionSettings, retryField, timeoutField } from "../action.ts";
import { defineStep, type Entry, type StepContext } from "../step.ts";
import { encodeForm, renderBody } from "./body.ts";
import { headersField, renderHeaders } from "./headers.ts";
import { supposeResponse } from "./supposed-response.ts";
import { renderUrl, urlField } from "./url.ts";

/** An http step's input. It is stored on entry, so every attempt sends the same. */
export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  json?: Json;
  body?: string;
}

const BODY_FIELDS = ["json", "form", "body"];

const pollField = z.strictObject({
  until: condition.describe("A condition on `response`, which has `status`, `headers` and `body`."),
  every: duration(10, 366 * DAY)
    .optional()
    .describe("The wait after each answer. Default 30s."),
  timeout: duration(1, 366 * DAY)
    .optional()
    .describe("When the step gives up and fails. Default 1h."),
});

export const http = defineStep({
  type: "http",
  summary: "Calls a URL.",
  fields: {
    url: urlField,
    method: choice(["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"])
      .optional()
      .describe("Default: POST with a body, else GET."),
    headers: headersField.optional(),
    query: namedValues.optional().describe("Added to the URL. A list repeats its name."),
    json: anyValue.optional().describe("A body sent as JSON."),
    form: namedValues.optional().describe("A body sent as a form."),
    body: text.optional().describe("A body sent as text."),
    timeout: timeoutField,
    sign: resourceName("WEBHOOK_KEY").optional().describe("The name of a secret, for a Standard Webhooks signature."),
    poll: pollField.optional().describe("Repeats the request until its answer meets a condition."),
    retry: retryField,
  },
  provides: (field) => [field === "poll" ? "response" : "secrets"],
  rules(given, report) {
    const [first, ...others] = BODY_FIELDS.filter((name) => given[name] !== undefined);
    for (const name of others) {
      report([name], `A request has one body, and "${first}" is set. Keep one of ${listWords(BODY_FIELDS, "or")}.`);
    }
  },
  behaviour(fields) {
    const renderContent = (
      context: StepContext,
      contentType: string | undefined,
    ): [string, Record<string, Value>] | [] => {
      if (fields.json !== undefined) return ["application/json", { json: render(fields.json, context) }];
      if (fields.form) return ["application/x-www-form-urlencoded", { body: encodeForm(fields.form, context) }];
      return fields.body ? ["text/plain; charset=utf-8", { body: renderBody(fields.body, contentType, context) }] : [];
    };
    const poll = fields.poll && {
      until: fields.poll.until,
      everyMs: fields.poll.every ?? 30 * SECOND,
      timeoutMs: fields.poll.timeout ?? HOUR,
    };
    return {
      outputFields: ["status", "headers", "body"],
      action: { ...actionSettings(fields), signedWith: fields.sign, poll, suppose: supposeResponse },
      enter(context): Entry {
        const url = renderUrl(fields.url, fields.query ? encodeForm(fields.query, context) : "", context);
        const headers = renderHeaders(fields.headers ?? {}, context);
        const [contentType, content] = renderContent(context, headers["content-type"]);
        if (contentType) headers["content-type"] ??= contentType;
        headers["idempotency-key"] ??= context.idempotencyKey;
        if (fields.sign) headers["webhook-id"] ??= context.idempotencyKey;
        return {
          kind: "act",
          input: { method: fields.method ?? (content ? "POST" : "GET"), url, headers, ...content },
        };
      },
    };
  },
});
