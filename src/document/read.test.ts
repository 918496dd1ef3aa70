import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson } from "../core/json-text.ts";
import { readDocument } from "./read.ts";

describe("values", () => {
  test.each([
    ["at: 09:00\non: no\nday: 2027-03-28", { at: "09:00", on: "no", day: "2027-03-28" }],
    ["%YAML 1.1\n---\nat: 9:05\non: no", { at: "9:05", on: "no" }],
    ["[0171, +49171, 012345678901234567890, 0x1F]", ["0171", "+49171", "012345678901234567890", "0x1F"]],
    ["[+1.5, -01.5, .5, -.5, 5., 5.e1, 00.0]", [1.5, -1.5, 0.5, -0.5, 5, 50, 0]],
    ["- 12345678901234567890\n- -.12345678901234567890", parseJson("[12345678901234567890, -0.12345678901234567890]")],
    ["[0, -5, 0.5, 1e3, true, null]", [0, -5, 0.5, 1000, true, null]],
    ["1.10: a\nnull: b\nempty:", { "1.10": "a", null: "b", empty: null }],
    ["\ufeffa: |\r\n  one\r\n  two\r\nb: 1\rc: 2", { a: "one\ntwo\n", b: 1, c: 2 }],
    ['{\n\t"a": [\n\t\t1\n\t],\n\t"b":"\\ud83d\\ude00\\/"\n}', { a: [1], b: "😀/" }],
    [
      "a: 5s #10s\nb: log #why\nc: two words # why\nd: #why\n  e: C#",
      { a: "5s", b: "log", c: "two words", d: { e: "C#" } },
    ],
    ["a: “Dune” and “Emma”\nb: '“Dune”'", { a: "“Dune” and “Emma”", b: "“Dune”" }],
    ["---\na: 1\n---\n", { a: 1 }],
    ["a: &a {x: 1, y: 1}\nb: {y: 2, <<: [*a, {x: 3, z: 3}]}", { a: { x: 1, y: 1 }, b: { x: 1, y: 2, z: 3 } }],
    ['{"<<": {"x": 1}}', { "<<": { x: 1 } }],
  ])("reads %j", (text, value) => {
    expect(readDocument(text).value).toEqual(value);
  });

  test("__proto__ is an ordinary key, also when merged", () => {
    const { value } = readDocument("a: &a {__proto__: {admin: true}}\n<<: *a");
    expect(JSON.stringify(value)).toBe('{"a":{"__proto__":{"admin":true}},"__proto__":{"admin":true}}');
    expect(value.admin).toBeUndefined();
  });

  test("takes nesting up to the limit", () => {
    const nested = (levels) => `${"[".repeat(levels)}1${"]".repeat(levels)}`;
    expect(JSON.stringify(readDocument(nested(64)).value)).toBe(nested(64));
    expect(readDocument(nested(65)).problems).toMatchObject([{ code: "too_deep" }]);
  });
});

describe("refusals", () => {
  test.each([
    ["a: 1\ncron: */5 * * * *", "2:7", 'in quotes: "*/5 * * * *"'],
    ["cron: * * * * * # always", "1:7", 'in quotes: "* * * * *"'],
    ["cron: @daily", "1:7", 'in quotes: "@daily"'],
    ["- until: {{ trigger.data.at }}", "1:10", 'in quotes: "{{ trigger.data.at }}"'],
    ["url: {{ vars.base }}/orders", "1:6", 'in quotes: "{{ vars.base }}/orders"'],
    ["json: { id: {{ run.id }} }", "1:13", "Put it in quotes"],
    ["trigger: { cron: */5 * * * * }", "1:18", "Put it in quotes"],
    ["when: !trigger.data.paid", "1:7", 'in quotes: "!trigger.data.paid"'],
    ["when: ! trigger.data.paid", "1:7", 'in quotes: "! trigger.data.paid"'],
    ["message: Note: late", "1:10", 'in quotes: "Note: late"'],
    ['when: "a" == run.key', "1:7", 'in quotes: "\\"a\\" == run.key"'],
    ["message: 'it's'", "1:10", `in quotes: "'it's'"`],
    ["subject: [urgent] call", "1:10", 'in quotes: "[urgent] call"'],
    ["text: > 5 left", "1:7", 'in quotes: "> 5 left"'],
    ["text: - a", "1:7", 'in quotes: "- a"'],
    ["text: *bold* word", "1:7", 'in quotes: "*bold* word"'],
    ["subject: Order #12", "1:16", 'drops "#12" as a comment'],
    ["subject: 1 #{{ run.key }}", "1:12", 'drops "#{{ run.key }}" as a comment'],
    ["text: Post to #general", "1:15", 'drops "#general" as a comment'],
    ["channel: #ops\nnext: end", "1:10", 'drops "#ops" as a comment'],
    ["json: {text: Hello, world}", "1:21", "text with a comma needs quotes"],
    ["json: {a:1}", "1:8", "a space after its colon"],
    ["json: {a: Hi {{ run.id }}}", "1:11", "Put it in quotes"],
    ['// exported\n{"a": 1}', "1:1", "JSON has no comments"],
    ['- a: "1"\n\tb: 2', "2:2", "Replace the tabs"],
    ['{"a": ":", "b": {"c": 1, "c": 2}}', "1:26", "given twice"],
    ['{"a": 1e999}', "1:7", "not a finite number"],
    ["at: “09:00”", "1:5", "curly quotes"],
    ["{“name”: “Ada”}", "1:2", "curly quotes"],
    ["a:\n\tb: 1", "2:1", "Replace the tabs"],
    ["a:\n\u00a0\u00a0b: 1", "2:1", "Use plain spaces"],
    ["a:\n    b: 1\n  c: 2", "3:1", "Line up the fields"],
    ['a: "\\d+"', "1:5", "backslash twice"],
    ['a: "open', "1:9", "not closed"],
    ["a: 1\n---\na: 2", "2:1", "second document"],
    ["a: .inf", "1:4", "not a finite number"],
    ["a: .nan", "1:4", "not a finite number"],
    ["a: 1e999", "1:4", "not a finite number"],
    ['{"a": 1,\n "a": 2}', "2:2", '"a" is given twice'],
    ['{\n  // why\n  "a": 1\n}', "2:3", "JSON has no comments"],
    ["a:\u00a01\nb: 2", "1:1", "Use plain spaces"],
    ["```yaml\na: 1\n```", "1:1", "code fence"],
    ['{"a": NaN}', "1:7", "JSON has no NaN"],
    ["]]]", "1:1", "not valid YAML or JSON"],
    ['{"a": 1}}}', "1:9", "not valid YAML or JSON"],
    ["a: &a [*a]", "1:8", 'No anchor "&a"'],
    ["<<: 1", "1:5", "merges named fields"],
    ["a\0:\0", "1:2", "Save it as UTF-8"],
    ["# nothing\n", "1:1", "empty"],
  ])("refuses %j at %s", (text, position, fix) => {
    const { value, problems } = readDocument(text);
    expect(value).toBeUndefined();
    expect(problems.map(({ line, column }) => `${line}:${column}`)).toEqual([position]);
    expect(problems[0].message).toContain(fix);
  });

  test.each(["[", "{a: ", "- ", "? "])("refuses endless nesting with %j", (opener) => {
    expect(readDocument(opener.repeat(200_000)).problems).toMatchObject([{ code: "too_deep" }]);
  });

  test("refuses aliases that multiply", () => {
    const levels = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
    expect(readDocument(["a0: &a0 []", ...levels].join("\n")).problems).toMatchObject([{ code: "too_large" }]);
  });

  test("names every repeated field", () => {
    expect(readDocument("a: 1\na: 2\nb: 1\nb: 2").problems.map(({ line }) => line)).toEqual([2, 4]);
  });
});

describe("positions", () => {
  const document = readDocument(
    [
      "# A comment",
      "trigger:",
      "  type: manual",
      "steps:",
      "  - &first",
      "    id: wait",
      "    for: soon",
      '    "a.b]": 1',
      "  - <<: *first",
      "    id: again",
    ].join("\r\n"),
  );

  test.each([
    ["steps[0].for", "", 7, 10],
    ["steps[0].for", 'Unknown field "for".', 7, 5],
    ['steps[0]["a.b]"]', "", 8, 13],
    ["steps[1].id", "", 10, 9],
    ["steps[1].for", "", 7, 10],
    ["steps[1].url", "", 9, 5],
    ["trigger.timezone", "", 2, 1],
    ["steps", "", 4, 1],
    ["", "", 2, 1],
  ])("finds %j %s", (path, message, line, column) => {
    expect(document.locate({ path, message })).toEqual({ line, column });
  });
});

test("JSON reads as it does as YAML", () => {
  const numbers = ["-0", "1.0", "1E3", "9007199254740993", "-9007199254740993", "0.12345678901234567890"];
  const texts = fc.oneof(fc.json({ stringUnit: "binary" }), fc.constantFrom(...numbers));
  const property = fc.property(texts, (text) => {
    const json = `{"__proto__": [${text}]}`;
    expect(readDocument(json).value).toEqual(readDocument(`${json} # a comment`).value);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a flood of faults gives 1,000 problems", () => {
  expect(readDocument("a: 1\n".repeat(2000)).problems).toHaveLength(1000);
});
