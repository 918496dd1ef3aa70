import type { FailureView } from "../contract/failure.ts";
import { parseJson, stringifyJson } from "../core/json-text.ts";
import { ApiError, ConnectionError } from "./errors.ts";

const DEFAULT_TIMEOUT_MS = 60_000;

export interface ClientOptions {
  /** As in "http://127.0.0.1:4747". It may end in a path, for a server behind a proxy. */
  url: string;
  /** A browser on the server's own origin needs none: it sends its cookie. */
  apiKey?: string | undefined;
  /** The id of the workspace that a signed-in person works in. Default: their first. A key has only its own. */
  workspace?: number | string | undefined;
  /** For one whole request. Default: a minute. */
  timeoutMs?: number | undefined;
  /** Breaks off the requests in flight. */
  signal?: AbortSignal | undefined;
  /** Takes over each request, and makes it by `attempt`, as often as it sees fit. */
  intercept?: Interceptor | undefined;
}

export type Interceptor = <Answer>(
  request: { method: string; path: string; call: Call },
  attempt: (call: Call) => Promise<Answer>,
) => Promise<Answer>;

export interface Call {
  query?: object;
  body?: unknown;
  /** A file, in place of `body`. */
  bytes?: Uint8Array<ArrayBuffer>;
  headers?: Record<string, string | undefined>;
}

/** Gives the answer, or throws `ApiError` or `ConnectionError`. */
export function send<Answer>(options: ClientOptions, method: string, path: string, call: Call): Promise<Answer> {
  const attempt = (made: Call): Promise<Answer> => sendOnce(options, method, path, made);
  return options.intercept ? options.intercept({ method, path, call }, attempt) : attempt(call);
}

/** A browser has no `randomUUID` on a page that is served over plain HTTP. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

async function sendOnce<Answer>(options: ClientOptions, method: string, path: string, call: Call): Promise<Answer> {
  const [response, text] = await exchange(options, requestOf(options, method, path, call));
  if (response.status === 204) return undefined as Answer;
  const answer = parseObject(text);
  if (response.ok && answer) return answer as Answer;
  throw refusal(options.url, response, answer);
}

async function exchange(options: ClientOptions, request: Request): Promise<[Response, string]> {
  const { url, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  // Not AbortSignal.timeout, which can be collected before it fires when only AbortSignal.any refers to it.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new DOMException("No answer in time.", "TimeoutError")), timeoutMs);
  const signal = options.signal ? AbortSignal.any([timeout.signal, options.signal]) : timeout.signal;
  try {
    const response = await reach(url, fetch(request, { signal }));
    return [response, await reach(url, response.text())];
  } finally {
    clearTimeout(timer);
  }
}

/** For an answer of any length: its body is left to the caller to read, with no time limit. */
export async function download(options: ClientOptions, path: string, type: string, call: Call): Promise<Response> {
  const { url } = options;
  const response = await reach(url, fetch(requestOf(options, "GET", path, call)));
  if (response.ok && response.headers.get("content-type")?.startsWith(type)) return response;
  throw refusal(url, response, parseObject(await reach(url, response.text())));
}

function requestOf({ url, apiKey, workspace }: ClientOptions, method: string, path: string, call: Call): Request {
  const query = String(new URLSearchParams(givenEntries(call.query ?? {})));
  return new Request(`${url.replace(/\/+$/, "")}${path}${query && `?${query}`}`, {
    method,
    headers: givenEntries({
      authorization: apiKey && `Bearer ${apiKey}`,
      "belfry-workspace": workspace,
      "content-type": call.bytes
        ? "application/octet-stream"
        : call.body === undefined
          ? undefined
          : "application/json",
      ...call.headers,
    }),
    body: call.bytes ?? stringifyJson(call.body),
    // Following a redirect would turn a POST into a GET, which then seems to succeed.
    redirect: "manual",
  });
}

function reach<Result>(url: string, attempt: Promise<Result>): Promise<Result> {
  return attempt.catch((error: Error) => Promise.reject(new ConnectionError(url, error)));
}

function refusal(url: string, response: Response, answer: object | undefined): ApiError {
  const failure = isFailure(answer) ? answer : foreignFailure(url, response);
  return new ApiError(failure, response.headers.get("retry-after") ?? undefined);
}

/** A name or an id as one part of a path. */
export function segment(text: string): string {
  // No encoding keeps a URL from reading these as a move to another route.
  if (!/^\.{0,2}$/.test(text)) return encodeURIComponent(text);
  const detail = `Nothing is called "${text}".`;
  throw new ApiError({ type: "about:blank", title: "Not Found", status: 404, code: "not_found", detail });
}

/** A list repeats its name. */
function givenEntries(values: object): [string, string][] {
  return Object.entries(values).flatMap(([name, value]) =>
    [value].flat().flatMap((item): [string, string][] => (item === undefined ? [] : [[name, String(item)]])),
  );
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = parseJson(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function isFailure(answer: Partial<FailureView> | undefined): answer is FailureView {
  return typeof answer?.code === "string" && typeof answer.detail === "string";
}

/** For an answer from a proxy, or from another program on the port. */
function foreignFailure(url: string, { status, statusText, headers }: Response): FailureView {
  const location = headers.get("location");
  const how = location ? `with a redirect to ${location}` : "but not as Belfry does";
  const detail = `${url} answered ${status}, ${how}. Check the address.`;
  return { type: "about:blank", title: statusText, status, code: "unexpected_response", detail };
}
