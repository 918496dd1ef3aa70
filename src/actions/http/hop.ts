// A hop is one request on the wire. A step's request is the first, and each redirect gives another.
import { unescape as percentDecode } from "node:querystring";
import { parseHttpUrl } from "../../core/http-url.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { HttpRequest } from "../../core/steps/http/http.ts";
import { quote } from "../../core/wording.ts";

type Headers = Record<string, string>;

export interface Hop {
  method: string;
  url: URL;
  headers: Headers;
  body: string | null;
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
// Any other header of the author's may be a credential.
const SAFE_ACROSS_ORIGINS = ["content-type", "idempotency-key"];

export function firstHop(request: HttpRequest, defaults: Headers): Hop {
  const url = parseHttpUrl(request.url);
  if (url === undefined) throw new InvalidValue("invalid_url", `${quote(request.url)} is not an http or https URL.`);
  return {
    method: request.method,
    url,
    headers: Object.assign({}, defaults, basicAuthorization(url), request.headers),
    body: request.json === undefined ? (request.body ?? null) : JSON.stringify(request.json),
  };
}

/** Where an answer redirects to, if it does. */
export function nextHop(from: Hop, status: number, location: string | undefined, defaults: Headers): Hop | undefined {
  if (location === undefined || !REDIRECT_STATUSES.includes(status)) return undefined;
  // Headers arrive as Latin-1, but a server that leaves its path unescaped means UTF-8.
  const url = parseHttpUrl(Buffer.from(location, "latin1").toString(), from.url);
  if (url === undefined) {
    const message = `${from.url.host} redirected to ${quote(location)}, which is not an http or https URL.`;
    throw new InvalidValue("invalid_redirect", message);
  }
  const becomesGet = status === 303 ? from.method !== "HEAD" : status <= 302 && from.method === "POST";
  const kept = Object.entries(from.headers)
    .filter(([name]) => url.origin === from.url.origin || SAFE_ACROSS_ORIGINS.includes(name))
    .filter(([name]) => !(becomesGet && name.startsWith("content-")));
  return {
    method: becomesGet ? "GET" : from.method,
    url,
    headers: { ...defaults, ...basicAuthorization(url), ...Object.fromEntries(kept) },
    body: becomesGet ? null : from.body,
  };
}

function basicAuthorization({ username, password }: URL): Headers | undefined {
  if (username === "" && password === "") return undefined;
  return { authorization: `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString("base64")}` };
}
