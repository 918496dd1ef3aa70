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
const FAN = { id: "a", type: "call", automation: "child", timeout: "2h", on_timeout: "end" };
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

test.each([
  ["1h", "0.next", "Continues after 1 hour: 1 succeeded"],
  ["3h", "0.on_timeout", "Time runs out after 2 hours: 1 failed"],
])("a call whose child takes %s leaves by %s", (length, exit, words) => {
  const child = { ...automation({ id: "a", type: "delay", for: length }), name: "child" };
  const { run } = previewWith(automation(FAN), NOTHING_SUPPOSED, findZone("UTC"), NOW, undefined, [child]);
  expect([...pathTaken(automation(FAN), run).exits].slice(1)).toEqual([exit]);
  expect(
    momentsOf(run)
      .map((moment) => moment.words[0])
      .slice(1, 3),
  ).toEqual(["Calls child", words]);
});

test("a child is told only until its caller gives it up", () => {
  const { run } = outcomeOf(automation({ id: "a", type: "delay", for: "3h" }));
  const moments = momentsOf(run, "2027-03-01T02:00:00.000Z");
  expect(moments.map(({ kind }) => kind)).toEqual(["start", "entry", "end"]);
  expect(moments[2].words).toEqual(["The run is cancelled, as its caller stops waiting"]);
});

test("a result that cannot be worked out says why", () => {
  const told = story({ ...automation(CALL), result: "{{ trigger.data.total }}" });
  expect(told.at(-1)).toMatch(/The run fails: .*trigger\.data\.total is missing/);
});

test("a run that fails before its first step says why", () => {
  const keyless = { ...automation(CALL), trigger: { type: "event", event: "booked", key: "{{ event.data.id }}" } };
  expect(story(keyless).at(-1)).toMatch(/The run fails before its first step: .*event\.data\.id is missing/);
});

test.each([
  [{ after: "-1m", occurred: "-2m" }, "5m", "0.next"],
  [{ after: "1h", occurred: "-2m" }, "", "0.on_timeout"],
])("a supposed event at %j counts by when it occurred", (times, lateBy, exit) => {
  const definition = { ...automation(WAIT), trigger: { type: "event", event: "issued" } };
  expect(exitsTaken(definition, { key: "k", lateBy, events: [{ ...PAID.events[0], ...times }] })).toEqual([exit]);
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

const HOURS = { timezone: "UTC", from: "09:00", to: "17:00" };

test.each([
  [{ until: "2027-03-03T12:00Z", offset: "-1d" }, "Waits 1 day, until 03-02T12:00. That is 03-03T12:00 moved by -1d"],
  [
    { until: "2027-03-03T03:00Z", offset: "-1d" },
    "Waits 21 hours, until 03-02T09:00. The time asked for is 03-02T03:00, which is 03-03T03:00 moved by -1d",
  ],
  [{ until: "2027-03-01T10:00Z" }, "Does not wait, as 03-01T10:00 has passed"],
  [
    { until: "2027-03-01T10:00Z", window: { ...HOURS, from: "13:00" } },
    "Waits 1 hour, until 03-01T13:00. The time asked for is 03-01T10:00, and has passed",
  ],
  [{}, "Goes on at once"],
])("a delay with a window tells the time asked for from its own: %j", (fields, words) => {
  const [, told] = story(automation({ id: "a", type: "delay", window: HOURS, ...fields }), { at: "2027-03-01T13:00" });
  expect(told.replace(/2027-|:00\.000Z/g, "")).toBe(`03-01T12:00 ${words}`);
});
