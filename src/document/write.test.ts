import fc from "fast-check";
import { expect, test } from "vitest";
import { readNumber } from "../core/exact-number.ts";
import { stringifyJson } from "../core/json-text.ts";
import { readDocument } from "./read.ts";
import { toYaml } from "./write.ts";

test("writes an automation as a person would", () => {
  const automation = {
    name: "report",
    trigger: { type: "schedule", at: "09:00", weekdays: ["mon", "thu"] },
    steps: [{ id: "say", message: "Hello {{ run.key }}", body: "one\n  two\n", retry: { attempts: 3 } }],
  };
  expect(toYaml(automation)).toBe(`name: report
trigger:
  type: schedule
  at: "09:00"
  weekdays: [mon, thu]
steps:
  - id: say
    message: "Hello {{ run.key }}"
    body: |
      one
        two
    retry:
      attempts: 3
`);
});

test("writes no control character", () => {
  expect(toYaml({ text: "\u001b[2J\u009b\u202e" })).toBe('text: "\\u001b[2J\\u009b\\u202e"\n');
});

test("whatever is written reads back the same", () => {
  const pieces = [..."\n\n\r\t  \0\u0085\u00a0\u2028\ufeff\ud800#:-?*&!|>'\"\\%@`,[]{}.~+0179aeé😀“”"];
  const words = [
    "<<",
    "---",
    "...",
    "__proto__",
    "null",
    "true",
    "no",
    ".inf",
    "NaN",
    "0x1F",
    "9123456789012345678",
    "//",
    "{{ x }}",
    "k".repeat(1100),
  ];
  const text = fc.array(fc.constantFrom(...pieces, ...words), { maxLength: 6 }).map((parts) => parts.join(""));
  const number = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.maxSafeInteger(),
    fc.tuple(fc.bigInt(), fc.constantFrom("", ".5", "e-30")).map((parts) => readNumber(parts.join(""))),
    fc.maxSafeInteger().map((each) => each * 1000),
  );
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, text, number, fc.boolean(), fc.constant(null)),
      fc.array(tie("json"), { maxLength: 4 }),
      fc.array(fc.tuple(text, tie("json")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }));
  fc.assert(
    fc.property(json, (value) => {
      expect(stringifyJson(readDocument(toYaml(value)).value)).toBe(stringifyJson(value));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
