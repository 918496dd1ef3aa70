import { once } from "node:events";
import { createServer as createTcpServer } from "node:net";
import { describe, expect, test } from "vitest";
import { allowing, call, failure, listen, mock, UNKNOWN } from "../../../test/support/http-actions.ts";
import { Signal } from "../../core/steps/signal.ts";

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
