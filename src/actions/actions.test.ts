import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { text } from "node:stream/consumers";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../core/limits.ts";
import { Signal } from "../core/steps/signal.ts";
import { createActions } from "./actions.ts";

const TOO_LARGE = { status: 200, body: null, body_error: { code: "response_too_large" } };
const UNKNOWN = { unknownLimit: 5 };
const NOW = Date.parse("2027-01-01T00:00:00Z");

afterEach(() => vi.restoreAllMocks());

async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address();
  return { server, sockets, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

async function mock(answer = (response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    answer(response, request);
  });
  return { ...(await listen(server)), requests };
}

const answering = (status, headers, body) => mock((response) => response.writeHead(status, headers).end(body));
const redirecting = (status, location) =>
  mock((response, { url }) => (url === "/" ? response.writeHead(status, { location }) : response).end());

function allowing(...allowHosts) {
  const actions = createActions({ allowHosts, now: () => NOW, userAgent: "Belfry/test" });
  onTestFinished(() => actions.close());
  const send = (url, request = {}, signal = new Signal()) =>
    actions.perform("http", { method: "GET", url, headers: {}, ...request }, signal);
  return { ...actions, send };
}

const call = (target, request) => allowing(target.host).send(target.url, request);

function failure(code, isRetryable, words = "") {
  return { outcome: "failed", isRetryable, error: { code, message: expect.stringContaining(words) } };
}

function resolveNamesToLoopback() {
  const found = [{ address: "127.0.0.1", family: 4 }];
  vi.spyOn(dns, "lookup").mockImplementation((_host, _options, callback) => callback(null, found));
}

describe("a request", () => {
  test("arrives as stored, and its answer is the output", async () => {
    const target = await answering(201, { "Content-Type": "application/json", "X-Tag": ["a", "b"] }, '{"id":7}');
    const request = { method: "POST", headers: { "idempotency-key": "k" }, json: { name: "Zoë" } };
    expect(await allowing(target.host).send(`${target.url}/a?b=1#c`, request)).toMatchObject({
      outcome: "succeeded",
      output: { status: 201, headers: { "x-tag": "a, b" }, body: { id: 7 } },
    });
    expect(target.requests).toMatchObject([
      { method: "POST", url: "/a?b=1", headers: { "idempotency-key": "k", "user-agent": "Belfry/test" } },
    ]);
    expect(target.requests[0].body).toBe('{"name":"Zoë"}');
  });

  test.each([
    [{ json: null }, "null"],
    [{ json: "" }, '""'],
    [{ body: "a=1" }, "a=1"],
    [{}, ""],
  ])("with %j sends %j", async (content, sent) => {
    const target = await mock();
    await call(target, { method: "POST", ...content });
    expect(target.requests[0].body).toBe(sent);
  });

  test("turns the URL's user and password into Basic authorization, unless the author set that header", async () => {
    const target = await mock();
    const { send } = allowing(target.host);
    await send(`http://ada:p%40ss%@${target.host}/`);
    await send(`http://ada:pass@${target.host}/`, { headers: { authorization: "Bearer t" } });
    expect(target.requests.map(({ headers }) => headers.authorization)).toEqual([
      `Basic ${btoa("ada:p@ss%")}`,
      "Bearer t",
    ]);
  });

  test("accepts anything, unless the author says what", async () => {
    const target = await mock();
    await call(target);
    await call(target, { headers: { accept: "text/csv" } });
    expect(target.requests.map(({ headers }) => headers.accept)).toEqual(["*/*", "text/csv"]);
  });

  test("reuses connections", async () => {
    const target = await mock();
    const { send } = allowing(target.host);
    for (let sent = 0; sent < 20; sent++) await send(target.url);
    expect(target.requests).toHaveLength(20);
    expect(target.sockets.length).toBeLessThanOrEqual(2);
  });

  test("does not wait behind others to the same host", async () => {
    const held = [];
    const target = await mock((response) => {
      if (held.push(response) === 128) for (const each of held) each.end();
    });
    const { send } = allowing(target.host);
    const results = await Promise.all(Array.from({ length: 128 }, () => send(target.url)));
    expect(results.filter(({ outcome }) => outcome !== "succeeded")).toEqual([]);
  });

  test("that cannot be sent fails for good", async () => {
    const target = await mock();
    const { send, perform } = allowing(target.host);
    expect(await send(target.url, { headers: { note: "a\r\nb" } })).toEqual(failure("invalid_request", false, "note"));
    expect(await send("nowhere")).toEqual(failure("invalid_url", false));
    expect(await perform("fax", {}, new Signal())).toEqual(failure("unknown_action", false, "fax"));
    expect(target.requests).toEqual([]);
  });
});

describe("an answer", () => {
  const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);

  test.each([
    ["JSON", "application/problem+json; charset=utf-8", '{"a":1}', { a: 1 }],
    ["JSON after a byte order mark", "application/json", "\uFEFF[1]", [1]],
    ["JSON without a type", undefined, "[1]", [1]],
    ["text without a type", undefined, "hello", "hello"],
    ["text that looks like JSON", "text/plain", "123", "123"],
    ["broken JSON", "application/json", "{", "{"],
    ["JSON at the depth limit", "application/json", nested(LIMITS.depth), JSON.parse(nested(LIMITS.depth))],
    ["JSON past the depth limit", "application/json", nested(100_000), nested(100_000)],
    ["bytes that are no text", "image/png", Buffer.from([0xff]), "\uFFFD"],
    ["nothing", "application/json", "", null],
  ])("of %s is read", async (_kind, type, sent, body) => {
    const { output } = await call(await answering(200, type ? { "content-type": type } : {}, sent));
    expect(output.body).toEqual(body);
  });

  const latin1 = (text) => Buffer.from(text, "latin1");
  test.each([
    ["text/plain; charset=ISO-8859-1", latin1("Zo\xeb"), "Zoë"],
    ['application/json;Charset="windows-1252"', latin1('["\x805"]'), ["€5"]],
    ["text/plain; charset=Shift_JIS", latin1("\x93\xfa\x96\x7b"), "日本"],
    ["application/json; charset=utf-16", Buffer.from('\uFEFF["é"]', "utf16le").swap16(), ["é"]],
    ["text/plain; charset=iso-8859-1", Buffer.from("\uFEFFé"), "é"],
    ["text/plain; charset=utf8mb4", Buffer.from("é"), "é"],
    ["text/xml", latin1("<?xml version='1.0' encoding='latin1'?>\xe9"), "<?xml version='1.0' encoding='latin1'?>é"],
    ["text/html", latin1("<meta charset=koi8-r>\xd1"), "<meta charset=koi8-r>я"],
  ])("of %s is decoded", async (type, sent, body) => {
    expect((await call(await answering(200, { "content-type": type }, sent))).output.body).toEqual(body);
  });

  test.each([
    ["gzip", gzipSync],
    ["X-Gzip", gzipSync],
    ["deflate", deflateSync],
    ["deflate", deflateRawSync],
    ["br", brotliCompressSync],
    ["gzip, br", (text) => brotliCompressSync(gzipSync(text))],
    ["UTF-8", String],
  ])("in %s is unpacked, up to the size limit", async (coding, pack) => {
    const read = async (text) => (await call(await answering(200, { "content-encoding": coding }, pack(text)))).output;
    expect((await read('{"name":"Zoë"}')).body).toEqual({ name: "Zoë" });
    expect((await read("x".repeat(LIMITS.responseBytes))).body).toHaveLength(LIMITS.responseBytes);
    expect(await read("x".repeat(LIMITS.responseBytes + 1))).toMatchObject(TOO_LARGE);
  });

  test.each([
    [{ "content-encoding": "gzip" }, gzipSync("cut short").subarray(0, 15), "invalid_encoding"],
    [{ "content-encoding": "zstd" }, latin1("\x28\xb5\x2f\xfd"), "unsupported_encoding"],
    [{ "content-type": "text/plain; charset=ebcdic" }, latin1("\xc1"), "unsupported_charset"],
    [{ "content-encoding": "gzip" }, "", undefined],
  ])("with %j that has no readable body succeeds all the same", async (headers, sent, code) => {
    const { outcome, output } = await call(await answering(200, headers, sent));
    expect([outcome, output.body, output.body_error?.code]).toEqual(["succeeded", null, code]);
  });

  test("is judged by its status, with Retry-After on the given clock", async () => {
    const busy = await answering(429, { "retry-after": new Date(NOW + 5000).toUTCString() });
    expect(await call(busy)).toMatchObject({ ...failure("http_status", true), retryAfterMs: 5000 });
    expect(await call(await answering(404, {}, "gone"))).toMatchObject(failure("http_status", false, "404: gone"));
  });

  test("may follow early hints", async () => {
    const target = await mock((response) => {
      response.writeEarlyHints({ link: "</a.css>; rel=preload" });
      response.end("done");
    });
    expect((await call(target)).output).toMatchObject({ status: 200, body: "done" });
  });

  test("of exactly the size limit is kept", async () => {
    const { output } = await call(await answering(200, {}, "x".repeat(LIMITS.responseBytes)));
    expect(output.body).toHaveLength(LIMITS.responseBytes);
  });

  test.each([
    ["announced", (response) => response.setHeader("content-length", LIMITS.responseBytes + 1).flushHeaders()],
    ["streamed", (response) => response.write("x".repeat(LIMITS.responseBytes + 1))],
  ])("%s over the limit is given up before it ends", async (_how, begin) => {
    const outage = await mock((response) => begin(Object.assign(response, { statusCode: 503 })));
    expect(await call(await mock(begin))).toMatchObject({ outcome: "succeeded", output: TOO_LARGE });
    expect(await call(outage)).toMatchObject(failure("http_status", true, "503"));
  });

  test("to HEAD may announce any size", async () => {
    const target = await answering(200, { "content-length": LIMITS.responseBytes * 10 });
    expect(await call(target, { method: "HEAD" })).toMatchObject({ outcome: "succeeded", output: { body: null } });
  });

  test("with oversized headers fails for good", async () => {
    const target = await answering(200, { note: "x".repeat(100_000) });
    expect(await call(target)).toEqual(failure("response_too_large", false, "headers"));
  });
});

describe("the guard", () => {
  test.each(["127.0.0.1", "2130706433", "[::ffff:127.0.0.1]"])("refuses %s without connecting", async (host) => {
    const target = await mock();
    const refusal = failure("address_not_allowed", false, `--allow-host ${target.host}`);
    expect(await allowing().send(`http://${host}:${target.port}/`)).toEqual(refusal);
    expect(target.sockets).toEqual([]);
  });

  test.each(["http", "https"])("refuses a name at a private address over %s", async (scheme) => {
    const target = await mock();
    resolveNamesToLoopback();
    const refusal = failure("address_not_allowed", false, `--allow-host app.test:${target.port}`);
    expect(await allowing().send(`${scheme}://app.test:${target.port}/`)).toEqual(refusal);
    expect(target.sockets).toEqual([]);
  });

  test("lets a name through that is listed, or whose address is", async () => {
    const target = await mock();
    resolveNamesToLoopback();
    for (const entry of ["app.test", target.host]) {
      expect(await allowing(entry).send(`http://app.test:${target.port}/`)).toMatchObject({ outcome: "succeeded" });
    }
  });

  test("refuses a redirect to a host that is not listed", async () => {
    const unlisted = await mock();
    const refusal = failure("address_not_allowed", false, `--allow-host ${unlisted.host}`);
    expect(await call(await redirecting(302, unlisted.url))).toMatchObject(refusal);
    expect(unlisted.sockets).toEqual([]);
  });
});

describe("a redirect", () => {
  const headers = { "content-type": "text/plain", "idempotency-key": "k", "x-api-key": "secret" };

  test.each([
    [301, "POST", "POST"],
    [302, "POST", "GET"],
    [302, "PUT", "GET"],
    [303, "PUT", "GET"],
    [307, "POST", "POST"],
    [308, "POST", "POST"],
  ])("%i takes %s on as %s", async (status, method, becomes) => {
    const target = await redirecting(status, "/next");
    expect(await call(target, { method, headers, body: "hi" })).toMatchObject({
      outcome: "succeeded",
      redirects: [{ status, method: becomes, url: `${target.url}/next` }],
    });
    const [, second] = target.requests;
    expect(second).toMatchObject({ method: becomes, url: "/next", headers: { "x-api-key": "secret" } });
    expect([second.body, second.headers["content-type"]]).toEqual(
      becomes === "GET" ? ["", undefined] : ["hi", "text/plain"],
    );
  });

  test("to another origin carries no credentials", async () => {
    const other = await mock();
    const first = await redirecting(307, other.url);
    await allowing(first.host, other.host).send(`http://ada:pass@${first.host}/`, {
      method: "PUT",
      headers,
      body: "hi",
    });
    expect(other.requests[0].headers).toEqual({
      host: other.host,
      connection: "keep-alive",
      accept: "*/*",
      "accept-encoding": "identity",
      "user-agent": "Belfry/test",
      "content-length": "2",
      "content-type": "text/plain",
      "idempotency-key": "k",
    });
  });

  test("to a GET that fails leaves the outcome of a POST unknown", async () => {
    const target = await mock((response, { url }) =>
      response.writeHead(url === "/" ? 303 : 503, { location: "/a" }).end(),
    );
    expect(await call(target, { method: "POST" })).toMatchObject({ isRetryable: true, ...UNKNOWN });
    expect(await call(target)).not.toHaveProperty("unknownLimit");
  });

  test("may leave its path unescaped", async () => {
    const target = await redirecting(302, Buffer.from("/é").toString("latin1"));
    await call(target);
    expect(target.requests[1].url).toBe("/%C3%A9");
  });

  test("is followed only up to the limit", async () => {
    const loop = await redirecting(302, "/");
    expect(await call(loop)).toMatchObject(failure("too_many_redirects", false));
    expect(loop.requests).toHaveLength(LIMITS.redirects + 1);
  });

  test("to another scheme, or to nowhere, fails for good", async () => {
    expect(await call(await redirecting(302, "mailto:ada@example.com"))).toEqual(failure("invalid_redirect", false));
    expect(await call(await answering(302, {}))).toMatchObject(failure("http_status", false, "302"));
  });
});

describe("a network fault is retryable", () => {
  test("when the connection is refused", async () => {
    const target = await mock();
    await once(target.server.close(), "close");
    expect(await call(target)).toEqual(failure("network_error", true, "refused the connection"));
  });

  test("not when a POST's 200 breaks off within the body, since it has worked", async () => {
    const target = await mock((response) => response.write("half", () => response.destroy()));
    expect(await call(target, { method: "POST" })).toMatchObject({
      outcome: "succeeded",
      output: { status: 200, body_error: { code: "response_incomplete" } },
    });
  });

  test.each([
    ["before the answer", (response) => response.socket.resetAndDestroy()],
    ["within the body", (response) => response.write("half", () => response.destroy())],
  ])("when the connection breaks %s", async (_when, answer) => {
    expect(await call(await mock(answer))).toEqual({
      ...failure("network_error", true, "closed the connection"),
      ...UNKNOWN,
    });
  });

  test("when the server speaks no TLS", async () => {
    const { host } = await mock();
    expect(await allowing(host).send(`https://${host}/`)).toEqual(failure("network_error", true, "TLS handshake"));
  });

  test("when the server speaks no HTTP", async () => {
    const target = await listen(createTcpServer((socket) => socket.once("data", () => socket.end("220 mail\r\n"))));
    expect(await call(target)).toEqual({ ...failure("network_error", true, "did not answer in HTTP"), ...UNKNOWN });
  });
});

describe("a connection", () => {
  /** It answers the first request on each connection, and hangs up on the second. */
  async function closing(status = 200) {
    const used = new Set();
    const target = await mock((response, { socket }) => {
      if (used.has(socket)) socket.destroy();
      else response.writeHead(status).end();
      used.add(socket);
    });
    const { send } = allowing(target.host);
    await Promise.all([send(target.url), send(target.url)]);
    await new Promise(setImmediate);
    return { target, send };
  }

  test("that closes before any answer has a GET sent again at once, on a new one", async () => {
    const { target, send } = await closing();
    expect(await send(target.url)).toMatchObject({ outcome: "succeeded" });
    expect([target.requests.length, target.sockets.length]).toEqual([4, 3]);
  });

  test("that closes before any answer makes the GET's 409 retryable", async () => {
    const { target, send } = await closing(409);
    expect(await send(target.url)).toMatchObject({ ...failure("http_status", true, "409"), ...UNKNOWN });
  });

  test.each(["POST", "PUT", "DELETE"])(
    "that closes before any answer leaves a %s's outcome unknown",
    async (method) => {
      const { target, send } = await closing();
      expect(await send(target.url, { method })).toEqual({ ...failure("network_error", true), ...UNKNOWN });
      expect(target.requests).toHaveLength(3);
    },
  );

  test("is given up before a server that announces no limit closes it", async () => {
    const server = createTcpServer((socket) => {
      socket.on("data", () => socket.write("HTTP/1.1 204 No Content\r\n\r\n"));
      socket.on("end", () => server.emit("left", "client"));
      socket.setTimeout(2000, () => server.emit("left", "server"));
    });
    await call(await listen(server), { method: "POST" });
    expect(await once(server, "left")).toEqual(["client"]);
  });
});

describe("stopping", () => {
  async function stall(scheme, signal) {
    const target = await listen(createTcpServer());
    const actions = allowing(target.host);
    const result = actions.send(`${scheme}://${target.host}/`, {}, signal);
    const [socket] = await once(target.server, "connection");
    await once(socket, "data");
    return { actions, result, hungUp: once(socket, "close") };
  }

  test("an abort hangs up on a server that does not answer", async () => {
    const signal = new Signal();
    const { result, hungUp } = await stall("http", signal);
    signal.abort();
    expect(await result).toEqual({ outcome: "interrupted" });
    await hungUp;
  });

  test("an abort returns while the connection is still being opened", async () => {
    const signal = new Signal();
    const { result } = await stall("https", signal);
    signal.abort();
    expect(await result).toEqual({ outcome: "interrupted" });
  });

  test.each([
    ["after the request has left", "http", 5],
    ["while connecting", "https", undefined],
  ])("a timeout %s tells whether the outcome is unknown", async (_when, scheme, unknownLimit) => {
    const signal = new Signal();
    const { result } = await stall(scheme, signal);
    signal.abort(1000);
    expect(await result).toEqual({ ...failure("timeout", true), unknownLimit });
  });

  test("a request aborted beforehand is not sent", async () => {
    const target = await mock();
    expect(await allowing(target.host).send(target.url, {}, AbortSignal.abort())).toEqual({ outcome: "interrupted" });
    expect(target.sockets).toEqual([]);
  });

  test.each(["http", "https"])("closing drops a stalled %s connection", async (scheme) => {
    const { actions, result, hungUp } = await stall(scheme);
    await actions.close();
    expect(await result).toMatchObject({ outcome: "failed", isRetryable: true });
    await hungUp;
  });
});
