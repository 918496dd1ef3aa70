import fc from "fast-check";
import { expect, test } from "vitest";
import { readDocument } from "./read.ts";
import { withCommentsOf } from "./written.ts";

const TEXT = `# What it is for

name: job
trigger: {type: manual} # for now
steps:
  # Greets
  - id: hello
    type: log
    message: 'Hi there' #1 in tests

  # Says goodbye
  - id: bye
    type: log # or mail
    message: Bye
# The end
`;
const DEFINITION = readDocument(TEXT).value;
const [HELLO, BYE] = DEFINITION.steps;
const withSteps = (...steps) => withCommentsOf(TEXT, { ...DEFINITION, steps }).yaml;

test("a text that says the same is kept as it is, but for its line ends", () => {
  expect(withCommentsOf(TEXT, DEFINITION).yaml).toBe(TEXT);
  expect(withCommentsOf(`\ufeff${TEXT.replaceAll("\n", " \r\n")}`, DEFINITION).yaml).toBe(TEXT);
});

test("a # in a value is no comment", () => {
  const text = 'a: "# one"\nb: |\n  # two\n';
  expect(withCommentsOf(text, readDocument(text).value).yaml).toBeNull();
});

test("comments follow their steps and fields through an edit", () => {
  expect(withSteps({ id: "new" }, { ...BYE, message: "Ciao" }, HELLO)).toBe(`# What it is for

name: job
trigger:
  # for now
  type: manual
steps:
  - id: new

  # Says goodbye
  - id: bye
    type: log # or mail
    message: Ciao
  # Greets
  - id: hello
    type: log
    message: Hi there # 1 in tests

# The end
`);
});

test("a renamed step keeps its comments, and a deleted one takes them along", () => {
  expect(withSteps({ ...HELLO, id: "hi" }, BYE)).toContain("# Greets\n  - id: hi\n");
  expect(withSteps(BYE)).not.toContain("Greets");
});

test("no comment changes what an edited text says", () => {
  const text = `# top
a: # after a key
  # above a value
  x # after a value
b: &b
  # above an item
  - x # after an item
  # between
  # items

  - a: | # after a bar
      text\x20
    b: [x, # inside
      y] # after a list
    # below
c: *b # after an alias
id: # after nothing
# end
`;
  const name = fc.constantFrom("a", "b", "c", "id");
  const scalar = fc.constantFrom("x", "y", "two words", "", "one\ntwo", "one\n  two\n", "# x", " \n", 1, null);
  const { json, fields } = fc.letrec((tie) => ({
    json: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie("json"), { maxLength: 3 }), tie("fields")),
    fields: fc.array(fc.tuple(name, tie("json")), { maxLength: 5 }).map(Object.fromEntries),
  }));
  fc.assert(
    fc.property(fields, json, (first, b) => {
      const once = withCommentsOf(text, first);
      for (const { definition, yaml } of [once, withCommentsOf(once.yaml, { ...first, b })]) {
        if (yaml !== null) expect(readDocument(yaml).value, yaml).toEqual(definition);
      }
    }),
    { numRuns: 300 },
  );
});
