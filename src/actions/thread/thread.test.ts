import { once } from "node:events";
import { createServer } from "node:http";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";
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
  const get = (path, signal = new Signal(), options = {}, request = {}) =>
    thread.perform("http", { method: "GET", url: `http://${host}${path}`, headers: {}, ...request }, signal, options);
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

it("lets the action say what came of an attempt that timed out", async () => {
  const { get } = await setUp((request, response) => request.url === "/quick" && response.end());
  await get("/quick");
  const result = await get("/", new Signal(), { timeoutMs: 200 });
  expect(result).toMatchObject({ outcome: "failed", error: { code: "timeout" }, unknownLimit: 5 });
});

const LARGE = "x".repeat(950_000);
const PACKED = gzipSync(LARGE);

it.each([
  ["of a declared length", (response) => response.end(LARGE)],
  ["in chunks", (response) => response.write(LARGE, () => response.end())],
  ["from a server that then hangs up", (response) => response.end(LARGE, () => response.req.socket.end())],
  ["that end with their connection", ({ socket }) => socket.end(`HTTP/1.0 200 OK\r\n\r\n${LARGE}`)],
  ["that are packed", (response) => response.setHeader("content-encoding", "gzip").end(PACKED)],
])("hands over large answers %s only as earlier ones are stored, and others' answers meanwhile", async (_, answer) => {
  let requests = 0;
  const { get } = await setUp(({ url }, response) => {
    requests++;
    if (url === "/small") response.end();
    else answer(response);
  });
  const [unstored, results] = [[], []];
  for (let index = 0; index < 24; index++) {
    const signal = new Signal();
    void get("/large", signal, { automationId: 1 }).then((result) => results.push(result) && unstored.push(signal));
  }
  await vi.waitUntil(() => requests === 24 && results.length >= 3, { timeout: 20_000 });
  expect((await get("/small", new Signal(), { automationId: 1 })).outcome).toBe("succeeded");
  expect((await get("/large", new Signal(), { automationId: 2 })).outcome).toBe("succeeded");
  expect(results).toHaveLength(3);

  const store = () => unstored.pop()?.release() ?? results.length === 24;
  await vi.waitUntil(store, { interval: 1, timeout: 20_000 });
  expect(results.filter(({ output }) => output?.body === LARGE)).toHaveLength(24);
  expect(requests).toBe(26);
});

it("sends large requests only as earlier ones end, and none that was aborted while it waited", async () => {
  const unanswered = [];
  const { get } = await setUp((request, response) =>
    request.resume().on("end", () => (request.url === "/held" ? unanswered.push(response) : response.end())),
  );
  const post = (path, automationId, signal = new Signal()) =>
    get(path, signal, { automationId }, { method: "POST", body: LARGE });
  const held = Array.from({ length: 18 }, () => post("/held", 1));
  const signal = new Signal();
  const [aborted, last] = [post("/held", 1, signal), post("/", 1)];
  await vi.waitUntil(() => unanswered.length >= 18, { timeout: 20_000 });
  expect((await post("/", 2)).outcome).toBe("succeeded");
  expect(await Promise.race([last, "waits"])).toBe("waits");
  signal.abort();
  expect(await aborted).toEqual({ outcome: "interrupted" });
  for (const response of unanswered) response.end();
  expect(new Set((await Promise.all([...held, last])).map(({ outcome }) => outcome))).toEqual(new Set(["succeeded"]));
  expect(unanswered).toHaveLength(18);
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

it("keeps no result in memory through a signal that has been released", async () => {
  const { get } = await setUp((_request, response) => response.end(LARGE));
  const signal = new Signal();
  const result = await get("/large", signal, { isDownload: true }).then(({ file }) => new WeakRef(file));
  signal.release();
  await new Promise(setImmediate);
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  expect([result.deref() === undefined, signal.aborted]).toEqual([true, false]);
});
