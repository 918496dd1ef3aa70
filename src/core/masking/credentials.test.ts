import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "../json-text.ts";
import { shorten } from "../wording.ts";
import { Credentials } from "./credentials.ts";
import { maskLogLine } from "./log-line.ts";

const shown = (value) => Credentials.in(value).mask(value);
const TOKEN = "tok_9fQ2/xL+7aZ0pR4mN8vB1cD5eF3gH6jK=";

test.each([
  "access_token",
  "refreshToken",
  "id_token",
  "token",
  "password",
  "new-password2",
  "password_confirmation",
  "client_secret",
  "apiKey",
  "SecretAccessKey",
  "private_key",
])("the field %s is masked, and its value wherever else it is", (name) => {
  expect(shown({ note: `Use ${TOKEN}.`, deep: [{ [name]: TOKEN }] })).toEqual({
    note: "Use ***.",
    deep: [{ [name]: "***" }],
  });
});

test.each([
  [{ token_type: "Bearer", expires_in: 3600, max_tokens: 1000, has_password: true, password: null, secret: "" }],
  [{ next_page_token: "page-2", key: "order-17", public_key: "pk_1234", author: "Ada" }],
  [{ headers: { "idempotency-key": "run_1:call", "www-authenticate": 'Bearer realm="api"' } }],
  [{ headers: { authorization: "Bearer ***TOKEN***", "x-api-key": "***KEY***" }, url: "/?token=***KEY***&a=1" }],
  [{ errors: { password: ["is too short"] } }],
  ['steps.a.body.token == "" && x.token=="a". Invalid token: expired. Write <token> there.'],
  ["https://example.com:8443/a@b?page=2"],
])("%j is shown as it is", (value) => {
  expect(shown(value)).toEqual(value);
});

test.each([
  ["authorization", "Bearer abc.def", "Bearer ***"],
  ["authorization", "abcdef", "***"],
  ["authorization", "Key fetched-value:***SECRET***", "Key ******SECRET***"],
  ["proxy-authorization", "Basic YTpi", "Basic ***"],
  ["x-functions-key", "abcdef", "***"],
  ["cookie", "sid=abc; lang=en", "sid=***; lang=***"],
  [
    "set-cookie",
    "a=1; Expires=Mon, 03 May 2027 08:00:00 GMT, b=2; Path=/",
    "a=***; Expires=Mon, 03 May 2027 08:00:00 GMT, b=***; Path=/",
  ],
])("the header %s: %s is shown as %s", (name, value, masked) => {
  expect(shown({ headers: { [name]: value } }).headers[name]).toBe(masked);
});

test.each([
  ["user=ada&password=p%40ss+word&a=1", "user=ada&password=***&a=1", "p@ss word"],
  ["user%5Bpassword%5D=hunter2", "user%5Bpassword%5D=***", "hunter2"],
  ["https://a.test/?next=/b?access_token=hunter2&c=1", "https://a.test/?next=/b?access_token=***&c=1", "hunter2"],
  ["https://ada:hunter2@a.test/", "https://ada:***@a.test/", "hunter2"],
  ['answered 400: {"token": "a\\"b/c", "n": 1}', 'answered 400: {"token": "***", "n": 1}', 'a"b/c'],
  ['{"body":"{\\"password\\":\\"hunter2\\"}"}', '{"body":"{\\"password\\":\\"***\\"}"}', "hunter2"],
  ['{"password":123456}', '{"password":***}', "123456"],
  ["<a:Password>hunter2</a:Password>", "<a:Password>***</a:Password>", "hunter2"],
  ["sent Bearer 0123456789abcdefg.", "sent Bearer ***.", "0123456789abcdefg"],
  ["it is eyJhbGci.eyJzdWIi.c2ln", "it is ***", "eyJhbGci.eyJzdWIi.c2ln"],
])("the text %s is shown as %s", (text, masked, value) => {
  expect(shown([text, `(${value})`])).toEqual([masked, "(***)"]);
});

test("a value that a header sends is masked where it came from, under any name", () => {
  const headers = { authorization: `Basic ${btoa("ada:hunter2")}`, "x-api-key": TOKEN };
  expect(shown([{ result: TOKEN, word: "hunter2", user: "ada" }, { headers }])[0]).toEqual({
    result: "***",
    word: "***",
    user: "ada",
  });
});

test("numbers, keys, lists and named pairs are masked, and other numbers stay exact", () => {
  const text = `{"password":123456,"again":123456,"id":12345678901234567891,"token":{"value":"${TOKEN}","ttl":1},"${TOKEN}":1,"secret":["abcd1"],"pair":{"name":"api_key","value":"abcd2"}}`;
  expect(stringifyJson(shown(parseJson(text)))).toBe(
    '{"password":"***","again":"***","id":12345678901234567891,"token":{"value":"***","ttl":1},"***":1,"secret":["***"],"pair":{"name":"api_key","value":"***"}}',
  );
});

test("values that start alike are told apart", () => {
  const credentials = Credentials.in({ token: "abc-1", secret: "abc-1-long-a", password: "abc-1-m" });
  expect(credentials.mask("abc-1-long-b abc-1-long-a abc-2")).toBe("***-long-b *** abc-2");
});

test("a short value spoils no other word", () => {
  expect(shown([{ password: "test", token: "a" }, "a latest test, a%20test"])).toEqual([
    { password: "***", token: "***" },
    "a latest ***, a%20***",
  ]);
});

test.each([
  ["as it is", String],
  ["in a URL", encodeURIComponent],
  ["in JSON", JSON.stringify],
  ["in hex", (text) => Buffer.from(text).toString("hex").toUpperCase()],
  ["in base64", (text) => Buffer.from(`a:${text}!`).toString("base64")],
])("any value is masked %s", (_how, encode) => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 60 }), (middle) => {
      const token = `start${middle}finish`;
      expect(Credentials.in({ token }).mask(`<${encode(token)}>`)).toMatch(/^<.{0,4}\*\*\*.{0,5}>$/);
    }),
  );
});

test("at most three characters are left where a message cuts a value", () => {
  const credentials = Credentials.in({ token: TOKEN });
  for (let length = 1; length < TOKEN.length; length++)
    expect(credentials.mask(`"${shorten(TOKEN, length)}`)).toMatch(/^"(\*\*\*)?[^*]{0,3}…$/);
});

test("each of very many values is masked", () => {
  const users = Array.from({ length: 10_000 }, (_, index) => ({ token: `${TOKEN}${index}!` }));
  expect(Credentials.in(users).mask(`/users/${users[9999].token}/x`)).toBe("/users/***/x");
});

test("a line of the log is masked, and stays JSON", () => {
  const line = (token) =>
    `${JSON.stringify({ err: { detail: `Row ({"token":"${token}"})`, stack: `at ${token}` } })}\n`;
  expect(maskLogLine(line(TOKEN))).toBe(line("***"));
});
