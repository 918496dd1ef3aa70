import { anyValue, namedValues, render, text } from "../../expression/fields.ts";
import type { Value } from "../../expression/values.ts";
import type { Json } from "../../json.ts";
import { choice, duration } from "../../schema/fields.ts";
import { HOUR, SECOND } from "../../time/units.ts";
import { listWords } from "../../wording.ts";
import { retryField, retryPolicy } from "../action.ts";
import { defineStep, type Entry, type StepContext } from "../step.ts";
import { encodeForm, renderBody } from "./body.ts";
import { headersField, renderHeaders } from "./headers.ts";
import { supposeResponse } from "./response.ts";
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
    timeout: duration(1, HOUR).optional().describe("For one whole attempt. Default 30s."),
    retry: retryField,
  },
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
    return {
      outputFields: ["status", "headers", "body"],
      action: { retry: retryPolicy(fields.retry), timeoutMs: fields.timeout ?? 30 * SECOND, suppose: supposeResponse },
      enter(context): Entry {
        const url = renderUrl(fields.url, fields.query ? encodeForm(fields.query, context) : "", context);
        const headers = renderHeaders(fields.headers ?? {}, context);
        const [contentType, content] = renderContent(context, headers["content-type"]);
        if (contentType) headers["content-type"] ??= contentType;
        headers["idempotency-key"] ??= context.idempotencyKey;
        return {
          kind: "act",
          input: { method: fields.method ?? (content ? "POST" : "GET"), url, headers, ...content },
        };
      },
    };
  },
});
