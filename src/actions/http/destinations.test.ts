import { describe, expect, test } from "vitest";
import {
  allowing,
  answering,
  call,
  failure,
  mock,
  redirecting,
  resolveNamesToLoopback,
  UNKNOWN,
} from "../../../test/support/http-actions.ts";
import { LIMITS } from "../../core/limits.ts";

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
