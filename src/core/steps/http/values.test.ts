import { describe, expect, test } from "vitest";
import { answerPreview } from "../../foresight/preview.ts";
import { parseJson } from "../../json-text.ts";

const BASE = "https://example.com";
const X = "{{ trigger.data.x }}";
const AS_JSON = { "Content-Type": "application/json" };

function enter(fields, x) {
  const steps = [{ id: "call", type: "http", url: BASE, ...fields }];
  const data = { x, base: `${BASE}/v1/`, search: `${BASE}/?a=1` };
  return answerPreview({ automation: { name: "a", trigger: { type: "manual" }, steps }, data }, 0).steps[0];
}

describe("null and empty values", () => {
  test.each([
    [`${BASE}/customers/${X}`, null],
    [`${BASE}/customers/c-${X}.json?a=1`, null],
    [`https://${X}.example.com/`, null],
    [`${X}/customers`, null],
    [`{{ secrets.BASE }}/customers/${X}`, null],
    [`${BASE}/customers/${X}`, ""],
    [`${BASE}/customers/${X}/cards`, ""],
    [`${BASE}/customers/${X}${X}?all=1`, ""],
    [`${BASE}/customers/${X}#top`, ""],
    [`{{ trigger.data.base }}${X}`, ""],
    [`{{ secrets.BASE }}/${X}`, ""],
    [`https://${X}/other.example`, ""],
  ])("%s fails on %j, and names the expression", (url, x) => {
    const message = expect.stringContaining(`${X} is ${x === null ? "null" : "empty"}`);
    expect(enter({ url }, x)).toMatchObject({ error: { code: "invalid_url", message }, attempts: [] });
  });

  test("a missing field that is read with .? fails in a path too", () => {
    expect(enter({ url: `${BASE}/a/{{ trigger.data.?none }}` }, 1).error.message).toContain(".?none }} is null");
  });

  test.each([
    [`${BASE}/customers${X}/`, "", `${BASE}/customers/`],
    [`${BASE}/a//${X}`, 0, `${BASE}/a//0`],
    [`${BASE}/?to=/${X}&b=${X}#${X}`, null, `${BASE}/?to=/&b=#`],
    [`{{ trigger.data.search }}&b=${X}`, null, `${BASE}/?a=1&b=`],
    [`{{ secrets.SEARCH }}&b=${X}`, null, "***SEARCH***&b="],
  ])("%s takes %j", (url, x, sent) => {
    expect(enter({ url }, x).input.url).toBe(sent);
  });

  test.each([
    [{ body: `a${X}b` }, { body: "ab" }],
    [{ body: X }, { body: "" }],
    [{ body: `{"a": ${X}, "b": "${X}"}`, headers: AS_JSON }, { body: '{"a": null, "b": ""}' }],
    [{ body: '{"a": {{ trigger.data.?none }}}', headers: AS_JSON }, { body: '{"a": null}' }],
    [{ body: X, headers: AS_JSON }, { body: "null" }],
    [{ body: `1,${X},"${X}"`, headers: { "Content-Type": "text/csv" } }, { body: '1,,""' }],
    [{ json: { a: X, b: `(${X})` } }, { json: { a: null, b: "()" } }],
    [{ form: { a: X, b: `(${X})` } }, { body: "b=()" }],
    [{ headers: { "X-Name": `Dr ${X}.` } }, { headers: { "x-name": "Dr ." } }],
  ])("null in %j", (fields, input) => {
    expect(enter(fields, null).input).toMatchObject(input);
  });

  test.each(["Idempotency-Key", "webhook-id"])("null in the header %s fails", (name) => {
    expect(enter({ headers: { [name]: `order-${X}` } }, null).error.message).toContain(`${X} is null`);
  });
});

describe("a form", () => {
  test.each([
    [{ metadata: { order: 17 } }, "metadata[order]=17"],
    [
      { items: [{ price: "p1", count: 2 }, { price: "p2" }] },
      "items[0][price]=p1&items[0][count]=2&items[1][price]=p2",
    ],
    [{ tag: ["a", null, 2], deep: { tag: ["a", "b"] } }, "tag=a&tag=2&deep[tag]=a&deep[tag]=b"],
    [{ "expand[]": ["a"], deep: { "tags[]": ["a", "b"] } }, "expand%5B%5D=a&deep[tags][]=a&deep[tags][]=b"],
    [{ mixed: ["a", null, { b: true }, ["c", "d"]] }, "mixed[0]=a&mixed[2][b]=true&mixed[3]=c&mixed[3]=d"],
    [{ a: {}, b: [], c: { d: null, e: "" } }, "c[e]="],
    [{ mapped: X }, "mapped[a%26b%3D][0][c]=%5B1%5D"],
    [{ text: "{{ string(trigger.data.x) }}" }, `text=${encodeURIComponent('{"a&b=":[{"c":"[1]"}]}')}`],
  ])("of %j is %s", (form, body) => {
    expect(enter({ form }, { "a&b=": [{ c: "[1]" }] }).input.body).toBe(body);
  });

  test("in a query has its brackets encoded", () => {
    expect(enter({ query: { created: { gte: X } } }, 5).input.url).toBe(`${BASE}/?created%5Bgte%5D=5`);
  });

  test("pays for a long name each time that it is repeated", () => {
    const x = { ["n".repeat(30_000)]: Array(10_000).fill(1) };
    expect(enter({ form: { x: X } }, x).error.code).toBe("expression_too_costly");
  });
});

test.each([
  [{ url: `${BASE}/${X}`, query: { id: X } }, { url: `${BASE}/9123456789012345678?id=9123456789012345678` }],
  [{ form: { a: { id: X }, b: [X] } }, { body: "a[id]=9123456789012345678&b=9123456789012345678" }],
  [{ body: `[${X}, "${X}"]`, headers: AS_JSON }, { body: '[9123456789012345678, "9123456789012345678"]' }],
])("a 19-digit id keeps its digits in %j", (fields, input) => {
  expect(enter(fields, parseJson("9123456789012345678")).input).toMatchObject(input);
});
