import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { allowing, answering, call, failure, mock, NOW } from "../../../test/support/http-actions.ts";
import { LIMITS } from "../../core/limits.ts";
import { Signal } from "../../core/steps/signal.ts";

const TOO_LARGE = { status: 200, body: null, body_error: { code: "response_too_large" } };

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
