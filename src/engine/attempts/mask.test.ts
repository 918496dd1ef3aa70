import fc from "fast-check";
import { expect, test } from "vitest";
import { judgeResponse } from "../../core/steps/http/response.ts";
import { Mask } from "./mask.ts";

function echo(secret, body, status = 200) {
  const mask = new Mask();
  mask.add("KEY", secret);
  return mask.result(judgeResponse({ status, headers: {}, body }, 0));
}

const secrets = fc.string({ unit: "grapheme", maxLength: 20 }).map((middle) => `start${middle}finish`);

test.each([
  ["as it is", (text) => text],
  ["in a URL", encodeURIComponent],
  ["in a form", (text) => new URLSearchParams({ a: text }).toString()],
  ["in JSON", JSON.stringify],
  ["in JSON inside JSON", (text) => JSON.stringify(JSON.stringify(text))],
  ["in hex", (text) => Buffer.from(text).toString("hex").toUpperCase()],
  ["in base64", (text) => Buffer.from(text).toString("base64")],
  ["in base64 after one byte", (text) => Buffer.from(`a${text}!`).toString("base64url")],
  ["in base64 after two bytes", (text) => Buffer.from(`a:${text}!`).toString("base64")],
])("a secret is masked %s", (_how, encode) => {
  fc.assert(
    fc.property(secrets, (secret) => {
      expect(echo(secret, `<${encode(secret)}>`).output.body).toMatch(/^<.{0,4}\*\*\*KEY\*\*\*.{0,5}>$/);
    }),
  );
});

test("no start of a secret is left where a message cuts it", () => {
  const secret = "first-line\n  second-line-of-a-long-key";
  for (let padding = 150; padding < 197; padding++) {
    expect(echo(secret, "x".repeat(padding) + secret, 400).error.message).toMatch(/x\*\*\*KEY\*\*\*…?$/);
  }
});

test("keys and numbers are masked, and the status and all else stay", () => {
  expect(echo("200", { 200: [200, 1, true, null, "ok"] }).output).toEqual({
    status: 200,
    headers: {},
    body: { "***KEY***": ["***KEY***", 1, true, null, "ok"] },
  });
});
