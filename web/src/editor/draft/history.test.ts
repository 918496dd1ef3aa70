import { expect, test } from "vitest";
import { draftFromText } from "./draft.ts";
import { beyond, placeOf, stillStanding } from "./findings.ts";
import { advance, startHistory } from "./history.ts";

const titled = (title, burst) => ({ type: "edit", burst, change: () => ({ draft: { definition: { title } } }) });
const after = (...actions) => actions.reduce(advance, startHistory({ definition: { title: "" } }));
const UNDO = { type: "undo" };
const REDO = { type: "redo" };

test("typing in one field is undone together, up to a pause or another field", () => {
  const typed = [
    titled("a", { name: "title", at: 0 }),
    titled("ab", { name: "title", at: 900 }),
    titled("abc", { name: "title", at: 2000 }),
    titled("abcd", { name: "other", at: 2001 }),
  ];
  expect(after(...typed).past.map(({ draft }) => draft.definition.title)).toEqual(["", "ab", "abc"]);
});

test("redo brings back what was undone, until the next edit", () => {
  expect(after(titled("a"), titled("b"), UNDO, UNDO, UNDO, REDO).draft.definition.title).toBe("a");
  expect(after(titled("a"), UNDO, titled("c"), REDO).draft.definition.title).toBe("c");
});

test("a selected step that is gone gives way to the trigger, and is selected again by undo", () => {
  const start = { ...startHistory({ definition: { steps: [{}] } }), selection: 0 };
  const emptied = advance(start, titled("a"));
  expect([emptied.selection, advance(emptied, UNDO).selection]).toEqual(["trigger", 0]);
});

test.each(["a: [1", "", "- 1", "a: 1\na: 2"])("the unreadable text %j is kept, beside the last definition", (text) => {
  const before = { name: "kept" };
  expect(draftFromText(text, before)).toMatchObject({
    definition: before,
    text,
    faults: [{ severity: "error", line: expect.any(Number) }],
  });
});

test("a problem belongs to the part that holds its field", () => {
  const paths = ["steps[12].for", "steps", "trigger.at", "settings.time_limit", "title", ""];
  expect(paths.map((path) => placeOf({ path }))).toEqual([
    12,
    "trigger",
    "trigger",
    "settings",
    "settings",
    "settings",
  ]);
});

test("what only the server found stands until its field is edited", () => {
  const secret = { code: "unknown_secret", path: "steps[0].sign" };
  const cycle = { code: "cycle", path: "steps[0]" };
  const findings = { definition: { steps: [{ sign: "a" }] }, problems: beyond([cycle], [cycle, secret]) };
  expect(stillStanding(findings, { steps: [{ sign: "a", url: "x" }] })).toEqual([secret]);
  expect(stillStanding(findings, { steps: [{ sign: "b" }] })).toEqual([]);
});

test("someone else's draft cannot be undone, and what is edited after it can", () => {
  const theirs = { type: "reset", draft: { definition: { title: "theirs" } } };
  expect(after(titled("a"), titled("b"), UNDO, theirs, REDO, titled("c"), UNDO, UNDO).draft).toBe(theirs.draft);
});
