// The HTTP sender, and servers on loopback for it to call.
import dns from "node:dns";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";
import { createActions } from "../../src/actions/actions.ts";
import { Signal } from "../../src/core/steps/signal.ts";
import { listenOnLoopback } from "./proxy.ts";

export const UNKNOWN = { unknownLimit: 5 };
export const NOW = Date.parse("2027-01-01T00:00:00Z");

export async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  const port = await listenOnLoopback(server);
  return { server, sockets, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

export async function mock(answer = (response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    answer(response, request);
  });
  return { ...(await listen(server)), requests };
}

export const answering = (status, headers, body) => mock((response) => response.writeHead(status, headers).end(body));
export const redirecting = (status, location) =>
  mock((response, { url }) => (url === "/" ? response.writeHead(status, { location }) : response).end());

export function allowing(...allowHosts) {
  const actions = createActions({ allowHosts, now: () => NOW, userAgent: "Belfry/test" });
  onTestFinished(() => actions.close());
  const send = (url, request = {}, signal = new Signal()) =>
    actions.perform("http", { method: "GET", url, headers: {}, ...request }, signal);
  return { ...actions, send };
}

export const call = (target, request) => allowing(target.host).send(target.url, request);

export function failure(code, isRetryable, words = "") {
  return { outcome: "failed", isRetryable, error: { code, message: expect.stringContaining(words) } };
}

export function resolveNamesToLoopback() {
  const found = [{ address: "127.0.0.1", family: 4 }];
  const lookup = vi.spyOn(dns, "lookup").mockImplementation((_host, _options, callback) => callback(null, found));
  onTestFinished(() => lookup.mockRestore());
}
