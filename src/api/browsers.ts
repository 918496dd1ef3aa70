// What keeps a browser's session from other sites.
import type { FastifyReply, FastifyRequest } from "fastify";
import { HttpFailure } from "./failures.ts";
import type { App, Services } from "./services.ts";

const READING_METHODS = new Set(["GET", "HEAD"]);

/** No answer of the API is a page. Those of the web app replace the policy and the caching. */
const HEADERS = {
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
};

export function addSecurityHeaders(app: App, { publicUrl }: Services): void {
  app.addHook("onRequest", (request, reply, done) => {
    reply.headers(HEADERS);
    if (isSecure(request, publicUrl)) reply.header("strict-transport-security", "max-age=31536000");
    done();
  });
}

/** Where people reach the server, for the links that it gives out. */
export function originOf({ protocol, host }: FastifyRequest, publicUrl: string | undefined): string {
  return publicUrl ?? `${protocol}://${host}`;
}

/**
 * Bodies are read as JSON whatever their type, so a plain form on any site could post one, and
 * SameSite takes a sibling domain or another port for the same site. Browsers name the source of
 * every such request in headers that no page can set. Without them, the caller is no browser.
 */
export function refuseOtherSites(request: FastifyRequest, publicUrl: string | undefined): void {
  if (READING_METHODS.has(request.method)) return;
  const { origin, "sec-fetch-site": site } = request.headers;
  const isOwnOrigin = origin === undefined || origin === publicUrl || origin === originOf(request, undefined);
  if (site === undefined ? isOwnOrigin : site === "same-origin") return;
  const message = "This request came from another site. If Belfry is behind a proxy, start it with --public-url.";
  throw new HttpFailure(403, "cross_site_request", message);
}

/** Replaces those set earlier in this answer. */
export function setCookies(reply: FastifyReply, cookies: string[], publicUrl: string | undefined): void {
  if (cookies.length === 0) return;
  const suffix = isSecure(reply.request, publicUrl) ? "; Secure" : "";
  reply.removeHeader("set-cookie").header(
    "set-cookie",
    cookies.map((cookie) => cookie + suffix),
  );
}

function isSecure({ protocol }: FastifyRequest, publicUrl: string | undefined): boolean {
  return protocol === "https" || publicUrl?.startsWith("https:") === true;
}
