import fc from "fast-check";
import { expect, test } from "vitest";
import { compareDecimals, ExactNumber } from "./exact-number.ts";
import { canonicalJson, isDeeperThan } from "./json.ts";
import { parseJson, stringifyJson } from "./json-text.ts";

test.each([
  "9007199254740992",
  "-9123456789012345678",
  "1000000000000000000",
  "123456789012345678901234567890",
  "12345678.1234567891",
  "0.10000000000000001",
  "1e999",
  "-1E-400",
])("%s is kept as it was written", (text) => {
  expect(parseJson(text)).toStrictEqual(new ExactNumber(text));
  const nested = `{"__proto__":${text},"a":[1,"${text}",${text},null,0,true,"\\"1"]}`;
  expect(stringifyJson(parseJson(nested))).toBe(nested);
});

test.each(["9007199254740991", "0.30000000000000004", "1.50000000000000000000", "1e300", "0e999"])(
  "%s is a plain number",
  (text) => expect(parseJson(`[${text}]`)).toEqual([Number(text)]),
);

test("all else is written as JSON.stringify writes it", () => {
  const odd = { at: new Date(0), gone: undefined, list: [undefined, Number.NaN, -0] };
  const property = fc.property(fc.jsonValue(), (value) => {
    const expected = JSON.stringify([value, odd, 7, 8, value], null, 2);
    expect(stringifyJson([value, odd, new ExactNumber("7"), 8n, value], 2)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("decimals compare as the numbers that they are", () => {
  const double = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(double, double, (a, b) => {
    expect(Math.sign(compareDecimals(String(a), b.toExponential())) + 0).toBe(a < b ? -1 : a > b ? 1 : 0);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a field that is given twice keeps its last value", () => {
  expect(parseJson('{"a":9123456789012345678,"a":"x"}')).toEqual({ a: "x" });
});

test("an exact number adds no level, and any depth can be read", () => {
  expect(isDeeperThan(parseJson("[9123456789012345678]"), 1)).toBe(false);
  expect(isDeeperThan(parseJson(`${"[".repeat(50_000)}1e999${"]".repeat(50_000)}`), 64)).toBe(true);
});

test("canonical text tells a number from its digits", () => {
  const value = parseJson('{"b":9123456789012345678,"a":"9123456789012345678","10":0,"9":0}');
  expect(canonicalJson(value)).toBe('{"9":0,"10":0,"a":"9123456789012345678","b":9123456789012345678}');
});
