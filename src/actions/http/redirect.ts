// What follows a redirect. A request that was meant to change something must not arrive as an empty GET unnoticed.
import { parseHttpUrl } from "../../core/http-url.ts";
import { InvalidValue } from "../../core/problem.ts";
import { quote, shorten } from "../../core/wording.ts";
import type { Answer } from "./exchange.ts";
import { basicAuthorization, type Headers, type Hop } from "./hop.ts";

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
// Any other header of the author's may be a credential.
const SAFE_ACROSS_SITES = ["content-type", "idempotency-key"];
const URL_CHARACTERS_SHOWN = 500;

/** Where an answer redirects to, if it does. */
export function nextHop(from: Hop, { status, headers: { location } }: Answer, defaults: Headers): Hop | undefined {
  if (location === undefined || !REDIRECT_STATUSES.includes(status)) return undefined;
  // Headers arrive as Latin-1, but a server that leaves its path unescaped means UTF-8.
  const url = parseHttpUrl(Buffer.from(location, "latin1").toString(), from.url);
  if (url === undefined) {
    const message = `${from.url.host} redirected to ${quote(location)}, which is not an http or https URL.`;
    throw new InvalidValue("invalid_redirect", message);
  }
  const isRepeated = status !== 303 && (status !== 302 || isRespelling(from.url, url));
  if (isRepeated) assertRepeatable(from, status, url);
  const staysOnSite = isSameSite(from.url, url);
  const kept = Object.entries(from.headers)
    .filter(([name]) => staysOnSite || SAFE_ACROSS_SITES.includes(name))
    .filter(([name]) => name !== "host" || url.host === from.url.host)
    .filter(([name]) => isRepeated || !name.startsWith("content-"));
  return {
    method: isRepeated || from.method === "HEAD" ? from.method : "GET",
    url,
    headers: { ...defaults, ...basicAuthorization(url), ...Object.fromEntries(kept) },
    body: isRepeated ? from.body : null,
  };
}

/** Without its user and password. */
export function shownUrl({ origin, pathname, search }: URL): string {
  return shorten(origin + pathname + search, URL_CHARACTERS_SHOWN);
}

export function onlyReads({ method, body }: Hop): boolean {
  return (method === "GET" || method === "HEAD") && body === null;
}

function assertRepeatable(from: Hop, status: number, to: URL): void {
  const refusal = (where: string): InvalidValue =>
    new InvalidValue(
      "invalid_redirect",
      `${from.url.host} answered ${status} with a redirect to ${shownUrl(to)}, and the ${from.method} is not repeated ${where}. If that address is right, make it the step's URL.`,
    );
  if (isDowngrade(from.url, to) && !onlyReads(from)) throw refusal("without TLS");
  if (status === 301 && from.body !== null && !isSameSite(from.url, to)) throw refusal("at another host or port");
}

function isDowngrade(from: URL, to: URL): boolean {
  return from.protocol === "https:" && to.protocol === "http:";
}

/** Another port is another service, unless the move to https explains it. */
function isSameSite(from: URL, to: URL): boolean {
  const bare = ({ hostname }: URL): string => hostname.replace(/^www\./, "");
  return bare(from) === bare(to) && !isDowngrade(from, to) && (from.port === to.port || from.protocol !== to.protocol);
}

/** Only the scheme, "www." or a trailing slash differs. A 302 to the very same URL says that the post was taken. */
function isRespelling(from: URL, to: URL): boolean {
  const bare = ({ pathname, search }: URL): string => pathname.replace(/\/$/, "") + search;
  return (
    isSameSite(from, to) && bare(from) === bare(to) && (from.origin !== to.origin || from.pathname !== to.pathname)
  );
}
