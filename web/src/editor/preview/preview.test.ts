import { expect, test } from "vitest";
import { findZone } from "../../../../src/core/time/zone.ts";
import { momentsOf } from "./moments.ts";
import { pathTaken } from "./path-taken.ts";
import { NOTHING_SUPPOSED, previewWith, variablesIn } from "./suppose.ts";

const NOW = Date.parse("2027-03-01T00:00:00Z");
const automation = (...steps) => ({ name: "flow", trigger: { type: "manual" }, steps });
const outcomeOf = (definition, supposed) =>
  previewWith(definition, { ...NOTHING_SUPPOSED, ...supposed }, findZone("Europe/Berlin"), NOW);
const exitsTaken = (definition, supposed) =>
  [...pathTaken(definition, outcomeOf(definition, supposed).run).exits].slice(1);
const story = (definition, supposed) =>
  momentsOf(outcomeOf(definition, supposed).run).map(
    ({ at, words }) => `${at} ${words.map((word) => (typeof word === "string" ? word : word.at)).join("")}`,
  );

const WAIT = { id: "a", type: "wait", event: "paid", timeout: "2h", on_timeout: "end" };
const PAID = { key: "k", events: [{ type: "paid", after: "1h", key: "", data: "" }] };
const CALL = { id: "a", type: "http", url: "https://example.com/", on_error: "end" };
const UNTIL = { id: "a", type: "delay", until: "2027-03-02T00:00:00Z", on_past: "end" };
const BRANCH = {
  id: "a",
  type: "branch",
  cases: [1, 2].map((n) => ({ when: ` trigger.data.n == ${n}`, next: "end" })),
};

test.each([
  [BRANCH, { data: "n: 2" }, ["0.cases.1.next"]],
  [BRANCH, { data: "n: 3" }, ["0.next"]],
  [UNTIL, {}, ["0.next"]],
  [UNTIL, { at: "2027-03-05T00:00" }, ["0.on_past"]],
  [CALL, {}, ["0.next"]],
  [CALL, { results: { a: "status: 404" } }, ["0.on_error"]],
  [{ ...CALL, on_error: undefined }, { results: { a: "status: 404" } }, []],
  [WAIT, PAID, ["0.next"]],
  [WAIT, { key: "k" }, ["0.on_timeout"]],
  [{ ...WAIT, on_timeout: undefined }, { key: "k" }, []],
  [{ ...UNTIL, until: "2028-01-01T00:00:00Z" }, {}, []],
])("of paths to the same place, the one taken is lit: case %#", (step, supposed, exits) => {
  expect(exitsTaken(automation(JSON.parse(JSON.stringify(step))), supposed)).toEqual(exits);
});

test("a delay is told at its entry and its continuation, from a start on the zone's clock", () => {
  expect(story(automation({ id: "a", type: "delay", for: "1d" }), { at: "2027-03-27T09:00" })).toEqual([
    "2027-03-27T08:00:00.000Z Starts by hand",
    "2027-03-27T08:00:00.000Z Waits 1 day, until 2027-03-28T08:00:00.000Z",
    "2027-03-28T08:00:00.000Z Continues after 1 day",
    "2027-03-28T08:00:00.000Z The run succeeds after 1 day",
  ]);
});

test("a supposed event comes after the start, with the run's key", () => {
  expect(story(automation(WAIT), PAID)[2]).toBe("2027-03-01T01:00:00.000Z Continues on the event paid");
});

test("a delay past the deadline says so", () => {
  const told = story(automation({ id: "a", type: "delay", until: "2028-01-01T00:00:00Z" }));
  expect(told[1]).toContain("The run's deadline, 2027-03-31T00:00:00.000Z, comes first");
  expect(told.at(-1)).toContain("The run expires after 30 days");
});

test("each field that cannot be read is named", () => {
  const supposed = {
    at: "soon",
    data: "{",
    results: { a: "[" },
    events: [{ type: "x", after: "5", key: "", data: "" }],
  };
  const paths = outcomeOf(automation(CALL), supposed).problems.map(({ path }) => path);
  expect(paths.sort()).toEqual(["at", "data", "events[0].at", "results.a"]);
});

test("the variables that a draft reads are found", () => {
  const message = '{{ vars.base }} {{ vars["a-b"] }} {{ vars.?maybe }} {{ vars.base }} {{ trigger.data.vars.no }}';
  expect(variablesIn(automation({ message }))).toEqual(["base", "a-b", "maybe"]);
});
