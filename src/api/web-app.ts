import { existsSync } from "node:fs";
import { join } from "node:path";
import fastifyStatic from "@fastify/static";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { App } from "./services.ts";

const API_PATH = /^\/v1(\/|\?|$)/;
const FOR_GOOD = { maxAge: "1y", immutable: true };

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Mantine, xyflow and CodeMirror write style elements and attributes.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

const PAGE_HEADERS = {
  "content-security-policy": POLICY,
  "x-frame-options": "DENY",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "permissions-policy": "camera=(), geolocation=(), microphone=()",
};

const NOT_BUILT = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Belfry</title>
<main style="font: 1rem/1.5 system-ui; max-width: 36rem; margin: 4rem auto; padding: 1rem">
<h1>The web app is not built</h1>
<p>Run <code>npm run build</code> in Belfry's directory, then reload this page.</p>
<p>The command line and the <a href="/openapi.json">API</a> work without it.</p>
</main>
</html>`;

/** Answers a request that no route took, if it is for the web app. */
export type WebApp = (request: FastifyRequest, reply: FastifyReply) => FastifyReply | undefined;

export async function serveWebApp(app: App, root: string): Promise<WebApp> {
  await app.register(fastifyStatic, { serve: false, dotfiles: "ignore", index: false });
  // Only plain names directly in the root or in assets, so no path can lead out of it.
  const fileOf = (url: string): string | undefined => /^\/((?:assets\/)?[\w$-][\w$.-]*\.\w+)(?:\?|$)/.exec(url)?.[1];

  return ({ method, url, headers }, reply) => {
    if ((method !== "GET" && method !== "HEAD") || API_PATH.test(url)) return undefined;
    const file = fileOf(url);
    // An asset's name holds a hash of its content.
    const isAsset = url.startsWith("/assets/");
    if (file !== undefined && existsSync(join(root, file)))
      return reply.headers(PAGE_HEADERS).sendFile(file, root, isAsset ? FOR_GOOD : {});
    if (isAsset || !(url === "/" || headers.accept?.includes("text/html"))) return undefined;
    reply.headers(PAGE_HEADERS);
    if (existsSync(join(root, "index.html"))) return reply.sendFile("index.html", root);
    return reply.code(503).type("text/html; charset=utf-8").send(NOT_BUILT);
  };
}
