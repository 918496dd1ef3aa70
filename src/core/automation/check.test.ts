import { describe, expect, test } from "vitest";
import { checkAutomation, loadAutomation } from "./check.ts";

const log = (id, fields) => ({ id, type: "log", message: "here", ...fields });
const delay = (id, duration, fields) => ({ id, type: "delay", for: duration, ...fields });
const fork = (id, next) => ({ id, type: "branch", cases: [{ when: "trigger.data.quick", next }] });
const call = { id: "call", type: "http", url: "https://example.com" };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const automation = (steps, fields) => ({ name: "a", trigger: { type: "manual" }, steps, ...fields });
const problemsOf = (steps, fields) => checkAutomation(automation(steps, fields), 0).problems;
const found = (steps, fields) => problemsOf(steps, fields).map(({ code, path }) => `${code} ${path}`);

describe("fields", () => {
  test.each([[null], ["text"], [[]]])("%j is no automation", (definition) => {
    expect(checkAutomation(definition, 0).problems).toMatchObject([{ code: "invalid_field", path: "" }]);
  });

  test("every error is reported at once", () => {
    const steps = [
      delay("a", 15, { ofset: "1h", next: "nope" }),
      log("a", { message: "{{ steps.zz.x }}", colour: "red" }),
      { id: "end", type: "http", url: "example.com", json: { list: ["{{ 1 + }}"] }, body: "" },
      { type: "dealy" },
      null,
    ];
    expect(found(steps, { name: "My Flow", settings: { time_limit: "367d" } })).toEqual([
      "invalid_field name",
      "invalid_duration settings.time_limit",
      "invalid_duration steps[0].for",
      "invalid_field steps[0].ofset",
      "invalid_field steps[1].colour",
      "invalid_field steps[2].id",
      "invalid_field steps[2].url",
      "invalid_expression steps[2].json.list[0]",
      "invalid_field steps[2].body",
      "invalid_field steps[3].type",
      "invalid_field steps[4]",
      "invalid_field steps[1].id",
      "unknown_step steps[0].next",
      "invalid_expression steps[1].message",
    ]);
  });

  test.each([
    [delay("a", "1h", { ofset: "1h" }), 'Unknown field "ofset". Did you mean "offset"?'],
    [delay("a", undefined), 'needs "for" or "until"'],
    [delay("a", "1h", { until: "2027-01-01T00:00Z" }), "not both"],
    [delay("a", "1h", { offset: "1h" }), '"offset" moves an "until" time'],
    [delay("a", "{{ 5 }}"), "gives a number, not a duration"],
    [delay("a", "{{ trigger.data.?wait }}"), "add .orValue"],
    [{ ...fork("a"), cases: [{ when: "1 + 1", next: "end" }] }, "gives a number, not true or false"],
    [{ ...fork("a"), cases: [{ when: "{{ true }}", next: "end" }] }, "a bare expression"],
  ])("%j is explained", (step, message) => {
    expect(problemsOf([step])).toMatchObject([{ message: expect.stringContaining(message) }]);
  });
});

describe("limits", () => {
  test("500 steps pass and 501 do not", () => {
    const steps = times(501, (index) => log(`s${index}`));
    expect(found(steps.slice(1))).toEqual([]);
    expect(found(steps)).toEqual(["too_many_steps steps"]);
  });

  test("a list or a set of fields has at most 10,000 entries", () => {
    const set = (values) => [{ id: "a", type: "set", values }];
    expect(found(set({ list: times(10_000, () => 0) }))).toEqual([]);
    expect(found(set({ list: times(10_001, () => 0) }))).toEqual(["too_large steps[0].values.list"]);
    expect(found(set(Object.fromEntries(times(10_001, (i) => [`k${i}`, 0]))))).toEqual(["too_large steps[0].values"]);
    expect(found([{ ...fork("a"), cases: times(300_000, () => ({})) }])).toEqual(["too_large steps[0].cases"]);
  });

  test("size is counted in bytes", () => {
    expect(found([log("a")], { description: "é".repeat(530_000) })).toEqual(["too_large "]);
  });

  test.each([
    ["expressions", [{ id: "a", type: "set", values: { list: times(10, () => times(10_000, () => "{{x}}")) } }]],
    ["steps", times(400, (index) => ({ id: `s${index}`, type: "set", values: { list: times(200, () => "{{x}}") } }))],
    ["references", [log("a", { message: "{{steps.b}}".repeat(2000) })]],
    ["paths", [{ ...fork("a"), cases: times(2000, () => ({ when: true, next: "b" })) }]],
  ])("very many wrong %s give 1,000 problems", (_name, steps) => {
    const problems = problemsOf(steps);
    expect(problems).toHaveLength(1000);
    expect(problems.at(-1)).toMatchObject({ severity: "error", code: "too_many_problems" });
  });
});

describe("paths", () => {
  test.each([
    ["a step that leads to itself", [log("a", { next: "a" })], ["cycle steps[0].next"]],
    ["a cycle through on_error", [log("a"), log("b", { on_error: "a" })], ["cycle steps[1].on_error"]],
    ["a cycle through a branch", [log("a"), fork("b", "a")], ["cycle steps[1].cases[0].next"]],
    ["a path back in the list", [log("a", { next: "c" }), log("b", { next: "end" }), log("c", { next: "b" })], []],
    ["a step that is passed over", [log("a", { next: "end" }), log("b")], ["unreachable_step steps[1]"]],
    ["a step after a failure", [log("a", { type: "fail" }), log("b")], ["unreachable_step steps[1]"]],
    ["a misspelt path", [log("a", { next: "sned" }), log("send")], ["unknown_step steps[0].next"]],
    ["an unknown on_past", [delay("a", "1h", { on_past: "b" })], ["unknown_step steps[0].on_past"]],
    ["ids that every object has", [log("constructor", { next: "toString" })], ["unknown_step steps[0].next"]],
  ])("%s", (_name, steps, expected) => {
    expect(found(steps)).toEqual(expected);
  });
});

describe("references", () => {
  const reading = (source) => problemsOf([call, log("say", { message: `{{ ${source} }}` }), log("later")]);

  test.each([
    "steps.call.body.anything",
    "steps.call.error.message",
    'steps[trigger.data.name]["x"]',
    "[{'b': 1}].map(steps, steps.b)",
    "cel.bind(run, {'b': 1}, run.b)",
  ])("%s may be read", (source) => {
    expect(reading(source)).toEqual([]);
  });

  test.each([
    ["steps.cal.status", 'Did you mean "call"?'],
    ["has(steps.call.stauts)", 'Did you mean "status"?'],
    ["steps.later.message", "never runs before this one"],
    ["steps.say.message", "never runs before this one"],
    ["trigger.email", "Did you mean trigger.data.email?"],
    ["[1].map(x, run.idd)", 'Did you mean "id"?'],
  ])("%s is refused", (source, fix) => {
    expect(reading(source)).toMatchObject([{ code: "invalid_expression", message: expect.stringContaining(fix) }]);
  });
});

describe("the time limit", () => {
  const codes = (steps, time_limit) => problemsOf(steps, { settings: { time_limit } }).map(({ code }) => code);

  test("the error names the steps and their sum", () => {
    expect(problemsOf([delay("a", "15d"), delay("b", "15d")])[0].message).toContain(
      'Every run would expire: "a" (15d) and "b" (15d) add up to 30 days',
    );
  });

  test("a higher limit is offered only where one would help", () => {
    expect(problemsOf([delay("a", "31d")])[0].message).toContain("raise the time limit in the automation's settings");
    expect(problemsOf([delay("a", "400d")])[0].message).toContain("no run can last longer than 366 days");
  });

  test.each([
    ["just under it", [delay("a", "29d23h59m59s"), log("b")], undefined, []],
    ["a shorter limit", [delay("a", "1s")], "1s", ["exceeds_time_limit"]],
    ["the longest limit", [delay("a", "365d")], "366d", []],
    ["a limit under a second", [log("a")], "999ms", ["invalid_duration"]],
    ["every path", [fork("f", "b"), delay("a", "1d"), delay("b", "30d")], undefined, ["exceeds_time_limit"]],
    ["only some paths", [{ ...call, on_error: "end" }, delay("a", "30d")], undefined, ["may_exceed_time_limit"]],
    [
      "a mapped delay",
      [delay("a", "{{ 99 }}d"), delay("b", undefined, { until: "{{ trigger.data.at }}" })],
      undefined,
      [],
    ],
    ["a fixed time", [delay("a", undefined, { until: "2099-01-01T00:00Z" })], undefined, ["may_exceed_time_limit"]],
    ["an unreachable delay", [log("a", { next: "end" }), delay("b", "99d")], undefined, ["unreachable_step"]],
    ["an hour for an action", [delay("a", "29d23h"), call], undefined, []],
    ["less than an hour for an action", [delay("a", "29d23h1s"), call], undefined, ["may_exceed_time_limit"]],
    ["an action before the delay", [call, delay("a", "29d23h1s")], undefined, []],
    ["little time in a limit of a day", [delay("a", "23h59m"), call], "1d", []],
  ])("%s", (_name, steps, limit, expected) => {
    expect(codes(steps, limit)).toEqual(expected);
  });

  test("2 to the power of 250 paths are judged", () => {
    const steps = times(250, (n) => [fork(`f${n}`, n < 249 ? `f${n + 1}` : "end"), delay(`d${n}`, "3h")]).flat();
    expect(codes(steps, "750h")).toEqual(["may_exceed_time_limit"]);
    expect(codes(steps, "751h")).toEqual([]);
  });

  test("a published version loads without the checks of publishing", () => {
    expect(loadAutomation(automation([delay("a", "40d")])).firstStep).toBe("a");
  });
});
