import { once } from "node:events";
import { createServer } from "node:http";
import { Worker } from "node:worker_threads";
import { expect, it, onTestFinished, vi } from "vitest";
import { Signal } from "../../core/steps/signal.ts";
import { ActionThread } from "./thread.ts";

async function setUp(handle, now = Date.now) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const thread = new ActionThread({ allowHosts: [host], now, userAgent: "Test" }, (error) => expect.fail(error.stack));
  onTestFinished(async () => {
    await thread.close();
    server.close().closeAllConnections();
  });
  const get = (path, signal = new Signal()) =>
    thread.perform("http", { method: "GET", url: `http://${host}${path}`, headers: {} }, signal);
  return { server, get };
}

it("gives each attempt its own answer", async () => {
  const { get } = await setUp((request, response) => response.end(JSON.stringify(request.url)));
  const paths = Array.from({ length: 50 }, (_, index) => `/${index}`);
  expect((await Promise.all(paths.map((path) => get(path)))).map(({ output }) => output.body)).toEqual(paths);
});

it("reads a Retry-After date by the server's clock, not the machine's", async () => {
  const headers = { "retry-after": "Tue, 04 May 2027 08:00:00 GMT" };
  const { get } = await setUp(
    (_, response) => response.writeHead(503, headers).end(),
    () => Date.parse("2027-05-03T08:00Z"),
  );
  expect(Math.round((await get("/")).retryAfterMs / 3_600_000)).toBe(24);
});

it("drops the connection of an aborted attempt", async () => {
  const { server, get } = await setUp();
  const signal = new Signal();
  const result = get("/", signal);
  const [{ socket }] = await once(server, "request");
  signal.abort();
  await once(socket, "close");
  expect(await result).toEqual({ outcome: "interrupted" });
});

it("reports the attempts of a thread that died as interrupted, and goes on with a new one", async () => {
  const posted = vi.spyOn(Worker.prototype, "postMessage");
  onTestFinished(() => posted.mockRestore());
  const { server, get } = await setUp((request, response) => request.url === "/quick" && response.end());
  const result = get("/hanging");
  await once(server, "request");
  await posted.mock.contexts[0].terminate();
  expect(await result).toEqual({ outcome: "interrupted" });
  expect((await get("/quick")).outcome).toBe("succeeded");
});
