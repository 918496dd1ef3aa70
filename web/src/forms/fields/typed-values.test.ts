import { expect, test } from "vitest";
import { stringifyJson } from "../../../../src/core/json-text.ts";
import { asRows, BLANK_ROW, withKind, writeValues } from "./typed-values.ts";

const row = (name, text, kind = "Text") => ({ name, text, kind });

test.each([
  ['{"a": 1,}', "not valid JSON"],
  ['{"a": {"b": 1, "c": {}, "\\u0062": 2}}', '"b" is there twice'],
  [[row("a", "12,50", "Number")], "Write a number"],
  [[withKind(row("a", "12,50"), "Number")], "Write a number"],
  [[row("a", "[1,", "List or group")], "not valid JSON"],
  [[row("a", "1"), row("a", "2")], 'Two rows are named "a"'],
])("%j is refused", (typed, reason) => {
  expect(() => writeValues(typed)).toThrow(reason);
});

test.each([
  ['{"a":{"a":"{"},"b":[{"a":1},{"a":"\\"a\\":"}]}', '{"a":{"a":"{"},"b":[{"a":1},{"a":"\\"a\\":"}]}'],
  [[row("a", "91234567890123456789", "Number"), BLANK_ROW, BLANK_ROW], '{"a":91234567890123456789}'],
  [[row("a", ".5", "Number"), withKind(row("b", "x"), "List or group")], '{"a":0.5,"b":["x"]}'],
  [asRows({ a: null, b: false, c: "1", d: { e: [1] } }), '{"a":null,"b":false,"c":"1","d":{"e":[1]}}'],
])("%j is stored as typed", (typed, json) => {
  expect(stringifyJson(writeValues(typed))).toBe(json);
});
