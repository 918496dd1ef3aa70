import { describe, expect, test } from "vitest";
import { answerPreview } from "../../foresight/preview.ts";
import { judgeResponse } from "./response.ts";

const BASE = "https://example.com";
const X = "{{ trigger.data.x }}";

function enter(fields, x) {
  const steps = [{ id: "call", type: "http", url: BASE, ...fields }];
  return answerPreview({ automation: { name: "a", trigger: { type: "manual" }, steps }, data: { x } }, 0).steps[0];
}
const request = (fields, x) => enter(fields, x).input;

describe("the request", () => {
  test("is a GET without a body, and carries an idempotency key", () => {
    const headers = { "idempotency-key": "run_preview:call" };
    expect(request({})).toEqual({ method: "GET", url: `${BASE}/`, headers });
  });

  test.each([
    [{ json: { a: [X, `${X}!`] } }, "application/json", { json: { a: [1, "1!"] } }],
    [{ json: null }, "application/json", { json: null }],
    [{ form: { "a b": X, c: "&" } }, "application/x-www-form-urlencoded", { body: "a%20b=1&c=%26" }],
    [{ body: "" }, "text/plain; charset=utf-8", { body: "" }],
  ])("with %j is a POST", (fields, type, content) => {
    expect(request(fields, 1)).toMatchObject({ method: "POST", headers: { "content-type": type }, ...content });
  });

  test("keeps the author's method and headers", () => {
    const headers = { "Content-Type": "application/ld+json", "Idempotency-Key": X };
    expect(request({ method: "put", headers, json: {} }, "k")).toMatchObject({
      method: "PUT",
      headers: { "content-type": "application/ld+json", "idempotency-key": "k" },
    });
  });

  test.each([
    [{ url: "ftp://example.com" }, "not an http or https URL"],
    [{ headers: { "a b": "1" } }, "not a header name"],
    [{ headers: { a: "1", A: "2" } }, "given twice"],
    [{ headers: { "Content-Length": "1" } }, "Remove it"],
    [{ json: {}, form: {} }, "one body"],
    [{ retry: { attempts: 0 } }, "from 1 to 100"],
  ])("%j is refused", (fields, reason) => {
    expect(() => enter(fields)).toThrow(reason);
  });
});

describe("mapped values", () => {
  test.each([
    [{ url: `${BASE}/users/${X}` }, "a/b?c#d é", `${BASE}/users/a%2Fb%3Fc%23d%20%C3%A9`],
    [{ url: `${BASE}/?q=${X}` }, "a&b=c", `${BASE}/?q=a%26b%3Dc`],
    [{ url: `${BASE}/${X}` }, "%2e%2e", `${BASE}/%252e%252e`],
    [{ url: `${BASE}/${X}` }, "\ud800", `${BASE}/%EF%BF%BD`],
    [{ url: `${X}/to/${X}` }, `${BASE}/v1`, `${BASE}/v1/to/https%3A%2F%2Fexample.com%2Fv1`],
    [{ url: `${BASE}/?a=1#top`, query: { b: X, c: null } }, ["x y", 2], `${BASE}/?a=1&b=x%20y&b=2#top`],
  ])("in %j", (fields, x, url) => {
    expect(request(fields, x).url).toBe(url);
  });

  test.each([
    [`${BASE}/users/${X}/name`, ".."],
    [`${BASE}/users/.${X}`, "."],
    [`https://${X}.example.com`, "other.example/"],
    [X, "ftp://example.com"],
    [X, null],
  ])("%s fails on %j", (url, x) => {
    expect(enter({ url }, x)).toMatchObject({ status: "failed", error: { code: "invalid_url" }, attempts: [] });
  });

  test("add no header", () => {
    expect(request({ headers: { "X-Name": X } }, "Zoë\r\nAdmin: 1").headers["x-name"]).toBe("Zo%C3%AB%0D%0AAdmin: 1");
  });

  test.each([
    ["application/json", `{"a": "\\"${X}", "b": ${X}}`, '"\n', '{"a": "\\"\\"\\n", "b": "\\"\\n"}'],
    ["application/json", X, '{"a": 1}', '{"a": 1}'],
    ["text/html", `<p>${X}</p>`, "<b>&", "<p>&#60;b&#62;&#38;</p>"],
    ["application/x-www-form-urlencoded", `a=${X}`, "1&b=2", "a=1%26b%3D2"],
    ["text/csv", `${X},"${X}",{{ 1 }}`, 'a,"b"', '"a,""b""","a,""b""",1'],
    ["text/plain", `say ${X}`, '<"&', 'say <"&'],
  ])("in a body of %s", (type, body, x, sent) => {
    expect(request({ headers: { "Content-Type": type }, body }, x).body).toBe(sent);
  });
});

describe("the response", () => {
  const NOW = Date.parse("2027-03-01T00:00Z");
  const judge = (status, headers = {}) => judgeResponse({ status, headers, body: null }, NOW);

  test("succeeds with 2xx", () => {
    expect([200, 204, 299].map((status) => judge(status).outcome)).toEqual(Array(3).fill("succeeded"));
  });

  test("is retried on 408, 429 and 5xx only", () => {
    const statuses = [304, 400, 401, 404, 408, 409, 429, 500, 501, 503];
    expect(statuses.filter((status) => judge(status).isRetryable)).toEqual([408, 429, 500, 501, 503]);
  });

  test.each([
    ["120", 120_000],
    ["Mon, 01 Mar 2027 00:01:00 GMT", 60_000],
    ["Mon Mar  1 00:01:00 2027", 60_000],
    ["Sun, 28 Feb 2027 00:00:00 GMT", undefined],
    ["-5", undefined],
    ["soon", undefined],
    ["9".repeat(400), 366 * 86_400_000],
  ])("Retry-After %#", (header, ms) => {
    expect(judge(429, { "retry-after": header }).retryAfterMs).toBe(ms);
  });
});
