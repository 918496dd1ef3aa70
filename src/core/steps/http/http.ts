import { z } from "zod";
import { anyValue, condition, namedValues, render, text } from "../../expression/fields.ts";
import type { Value } from "../../expression/values.ts";
import type { Json, JsonObject } from "../../json.ts";
import { resourceName } from "../../resources/names.ts";
import { choice, duration } from "../../schema/fields.ts";
import { DAY, HOUR, SECOND } from "../../time/units.ts";
import { listWords, plural } from "../../wording.ts";
import { actionSettings, retryField, timeoutField } from "../action-fields.ts";
import type { Receipt, Sending } from "../action-type.ts";
import { defineStep, type Entry, type StepContext } from "../step.ts";
import { renderBody } from "./body.ts";
import { encodeForm, encodeQuery } from "./form.ts";
import { headersField, renderHeaders } from "./headers.ts";
import { pagesField, pagesOf } from "./pages.ts";
import type { HttpResponse } from "./response.ts";
import { supposeResponse } from "./supposed-response.ts";
import { checkPathHasConnection, renderUrl, urlField } from "./url.ts";

/** An http step's input. It is stored on entry, so every attempt sends the same. */
export interface HttpRequest {
  connection?: string;
  method: string;
  url: string;
  headers: Record<string, string>;
  json?: Json;
  body?: string;
}

/** A paged step has these only for the answer on which it failed. */
const ANSWER = ["status", "headers", "body"];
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
    connection: resourceName("billing")
      .optional()
      .describe("An http connection. `url` is then a path, such as /invoices."),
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
    sign: resourceName("WEBHOOK_KEY", { mayBeSecret: true })
      .optional()
      .describe("The name of a secret, for a Standard Webhooks signature."),
    poll: pollField.optional().describe("Repeats the request until its answer meets a condition."),
    pages: pagesField.optional().describe("Fetches page after page, and gives all their items as one list."),
    retry: retryField,
  },
  resources: { connection: "connection", sign: "signingSecret" },
  action: {
    isMessage: false,
    describe(input): Sending {
      const { connection, method, url, headers, json, body } = input as unknown as HttpRequest;
      return {
        what: `${method} ${url}${connection ? ` through ${connection}` : ""}`,
        fields: headers,
        content: { json, body },
      };
    },
    describeResult(output): Receipt {
      const { count, pages, items } = output as JsonObject;
      if (typeof pages === "number")
        return { answer: `${plural(count as number, "item")} in ${plural(pages, "page")}`, content: items ?? null };
      const { status, body, body_error } = output as HttpResponse;
      return { answer: String(status), content: body, warning: body_error?.message };
    },
    sampleResult: "status: 200\nbody: {}",
    testInput: ({ connection, to }) => ({ connection, method: "GET", url: to.trim(), headers: {} }),
  },
  provides: (field) => (field === "pages" ? ["response", "page"] : [field === "poll" ? "response" : "secrets"]),
  rules(given, report) {
    checkPathHasConnection(given, report);
    if (given.poll !== undefined && given.pages !== undefined)
      report(["pages"], 'A step has "poll" or "pages". Poll in one step, and fetch the pages in the next.');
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
      outputFields: fields.pages ? ["items", "count", "pages", ...("on_error" in fields ? ANSWER : [])] : ANSWER,
      action: {
        ...actionSettings(fields),
        poll,
        pages: fields.pages && pagesOf(fields.pages),
        suppose: supposeResponse,
      },
      enter(context): Entry {
        const { connection } = fields;
        const query = fields.query ? encodeQuery(fields.query, context) : "";
        const url = renderUrl(fields.url, query, context, connection !== undefined);
        const headers = renderHeaders(fields.headers ?? {}, context);
        const [contentType, content] = renderContent(context, headers["content-type"]);
        if (contentType) headers["content-type"] ??= contentType;
        headers["idempotency-key"] ??= context.idempotencyKey;
        if (fields.sign) headers["webhook-id"] ??= context.idempotencyKey;
        return {
          kind: "act",
          input: {
            ...(connection && { connection }),
            method: fields.method ?? (content ? "POST" : "GET"),
            url,
            headers,
            ...content,
          },
        };
      },
    };
  },
});
