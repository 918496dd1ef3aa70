import { unescape as percentDecode } from "node:querystring";
import { parseHttpUrl } from "../core/http-url.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { parseJson, stringifyJson } from "../core/json-text.ts";
import { LIMITS } from "../core/limits.ts";
import { SET_BY_CONNECTION } from "../core/steps/http/headers.ts";
import { formatDuration } from "../core/time/duration.ts";
import { HOUR, SECOND } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import { isCredentialName, type Span } from "./credentials.ts";
import { markersIn, startsWithMarker } from "./environment.ts";
import { unsupported, type Warn } from "./remarks.ts";
import { type Request, withoutLogin } from "./request.ts";
import type { Concealer } from "./secrets.ts";

/** Whether a field that percent-encodes its values sends what the command sent. */
function survivesEncoding(value: string): boolean {
  const [marker] = markersIn(value);
  return marker ? marker.isEncoded && marker.to - marker.from === value.length : /^[\w.~-]+$/.test(value);
}

export function urlOf({ url }: Request): URL {
  const parsed = parseHttpUrl(startsWithMarker(url) ? `https://${url}` : url);
  if (parsed === undefined) throw unsupported("Its URL is not an http or https URL.");
  return parsed;
}

/** `owner` is the automation's name. */
export function httpStep(request: Request, owner: string, concealer: Concealer, warn: Warn): JsonObject {
  warnOfDifferences(request, warn);
  const url = withoutLogin(request.url);
  const isVerbatim = ({ from, to }: Span): boolean => from === 0 || survivesEncoding(url.slice(from, to));
  const headers = headersOf(request, owner, concealer, warn);
  const content = contentOf(request, owner, concealer);
  if (content.json && request.headers.get("content-type") === "application/json") {
    for (const name of Object.keys(headers)) if (/^content-type$/i.test(name)) delete headers[name];
  }
  const [first, longest] = request.waits.map((seconds) => formatDuration(Math.ceil(seconds * SECOND))) as [
    string,
    string,
  ];
  const attempts = Math.min(request.attempts, LIMITS.attempts);
  return {
    id: "call",
    type: "http",
    method: request.method,
    url: concealer.template(url, concealer.spansIn(url), { owner, place: "the URL", isVerbatim }),
    ...(Object.keys(headers).length > 0 && { headers }),
    ...content,
    timeout: formatDuration(Math.min(Math.ceil((request.timeoutSeconds ?? 0) * SECOND) || HOUR, HOUR)),
    retry: { attempts, ...(attempts > 1 && { backoff: first, max_backoff: longest }) },
  };
}

function warnOfDifferences(request: Request, warn: Warn): void {
  if (!request.followsRedirects) warn("follows_redirects", "The command follows no redirect, and the step does.");
  if (!request.checksCertificate) {
    warn("checks_certificate", "The step checks the certificate. NODE_EXTRA_CA_CERTS adds a private authority.");
  }
  if (request.savesOutput) warn("output_not_saved", "The step writes no file. The answer is in the run's history.");
  if ((request.timeoutSeconds ?? 0) * SECOND > HOUR) warn("timeout_differs", "The timeout is cut to the limit of 1h.");
  if (request.attempts > LIMITS.attempts) {
    warn("retries_differ", `The attempts are cut to the limit of ${LIMITS.attempts}.`);
  }
}

function headersOf(request: Request, owner: string, concealer: Concealer, warn: Warn): JsonObject {
  const headers: [string, string][] = [];
  for (const [name, value] of request.headers.entries()) {
    if (SET_BY_CONNECTION.includes(name.toLowerCase())) {
      warn("header_differs", `The header ${quote(name)} is left out. Belfry takes care of it.`);
      continue;
    }
    if (/[^ -~]/.test(value)) warn("header_differs", `In ${quote(name)}, all but ASCII is sent percent-encoded.`);
    const from = /^(bearer|basic|token) +(?=\S)/i.exec(value)?.[0].length ?? 0;
    const isCredential = value !== "" && (from > 0 || isCredentialName(name));
    const spans = isCredential
      ? [{ from, to: value.length, label: name.replace(/^x-/i, "") }]
      : concealer.spansIn(value);
    headers.push([
      name,
      concealer.template(value, spans, { owner, place: `the ${name} header`, isVerbatim: () => true }),
    ]);
  }
  const { username, password } = urlOf(request);
  const login = request.login ?? (username || password ? percentDecode(`${username}:${password}`) : undefined);
  if (login !== undefined && request.headers.get("authorization") === undefined) {
    const secret = concealer.reference(login, `${owner} login`, "the login, as user:password");
    headers.push(["Authorization", `Basic {{ bytes(${secret}).base64() }}`]);
  }
  return Object.fromEntries(headers);
}

function contentOf({ body, headers }: Request, owner: string, concealer: Concealer): JsonObject {
  if (body === undefined) return {};
  const spans = concealer.spansIn(body);
  const isJson = /json/i.test(headers.get("content-type") ?? "");
  const json = isJson && spans.length === 0 ? losslessJson(body) : undefined;
  if (json) return { json };
  // Outside a JSON string, a mapped text would get quotes of its own.
  const isVerbatim = ({ from, to }: Span): boolean =>
    survivesEncoding(body.slice(from, to)) && (!isJson || body[from - 1] === '"');
  return { body: concealer.template(body, spans, { owner, place: "the body", isVerbatim }) };
}

/** The body as fields, which read better, if only blanks are lost that way. */
function losslessJson(body: string): JsonObject | undefined {
  try {
    const value: unknown = parseJson(body);
    const compact = body.replace(/("(?:[^"\\]|\\.)*")|\s+/g, "$1");
    return isObject(value) && stringifyJson(value) === compact && !body.includes("{{") ? value : undefined;
  } catch {
    return undefined;
  }
}
