import { expect, test } from "vitest";
import { answerForecast } from "./forecast.ts";

const log = { id: "say", type: "log", message: "here" };
const call = { id: "call", type: "http", url: "https://example.com" };
const delay = (duration) => ({ id: "pause", type: "delay", for: duration });
const at = (time) => `2027-05-03T${time}Z`;
const period = (from, to) => `${at(from)}/${at(to)}`;

function forecast({ trigger, steps = [log], settings, ...request }) {
  const hourly = { type: "schedule", cron: "0 * * * *", timezone: "UTC", ...trigger };
  const automation = { name: "a", trigger: hourly, steps, settings };
  return answerForecast({ automation, from: at("09:00"), to: at("13:00"), ...request }, 0);
}

test.each([
  ["a period has its start and not its end", {}, "09 started, 10 started, 11 started, 12 started"],
  [
    "a run that only has to wake and end blocks nothing",
    { steps: [delay("1h"), log] },
    "09 started, 10 started, 11 started, 12 started",
  ],
  [
    "a run that still has an action to perform blocks",
    { steps: [delay("1h"), call] },
    "09 started, 10 overlap, 11 started, 12 overlap",
  ],
  [
    "a run blocks no longer than its time limit",
    { run_time: "5h", settings: { time_limit: "2h" } },
    "09 started, 10 overlap, 11 started, 12 overlap",
  ],
  [
    "a run that expires in an outage does not block the catch-up",
    {
      steps: [delay("30m"), call],
      settings: { time_limit: "45m" },
      trigger: { missed: "latest" },
      outages: [period("09:10", "10:20")],
    },
    "09 started, 10 caught_up, 11 started, 12 started",
  ],
  [
    "a catch-up obeys overlap",
    { run_time: "150m", trigger: { missed: "latest" }, outages: [period("09:30", "10:30")] },
    "09 started, 10 overlap, 11 overlap, 12 started",
  ],
  [
    "outages that touch are one",
    { trigger: { missed: "latest" }, outages: [period("10:30", "11:30"), period("09:30", "10:30")] },
    "09 started, 10 missed, 11 caught_up, 12 started",
  ],
  [
    "an outage that outlasts the period",
    { trigger: { missed: "latest" }, outages: [period("10:30", "15:30")] },
    "09 started, 10 started, 11 missed, 12 missed",
  ],
  ["a pause leaves out its end", { pauses: [period("10:00", "12:00")] }, "09 started, 12 started"],
  [
    "nothing from before a pause is caught up",
    { trigger: { missed: "latest" }, outages: [period("09:30", "11:45")], pauses: [period("10:30", "11:30")] },
    "09 started, 10 missed, 12 started",
  ],
])("%s", (_name, request, expected) => {
  const { ticks } = forecast(request);
  expect(ticks.map((tick) => `${tick.at.slice(11, 13)} ${tick.outcome}`).join(", ")).toBe(expected);
});

test("clock changes and short months are noted", () => {
  const trigger = { cron: "30 2 28,31 * *", timezone: "Europe/Berlin" };
  const { notes } = forecast({ trigger, from: "2027-03-01T00:00Z", to: "2027-11-01T00:00Z" });
  expect(notes.map(({ code, at }) => `${at.slice(5, 10)} ${code}`)).toEqual([
    "03-28 dst_skipped",
    "04-30 short_months",
    "06-30 short_months",
    "09-30 short_months",
    "10-31 dst_repeated",
  ]);
});

test.each([
  [{ to: "2037-01-01T00:00Z" }, "more than 10,000 ticks"],
  [{ to: "2037-01-01T00:00Z", outages: ["2027-01-01T00:00Z/2040-01-01T00:00Z"] }, "more than 10,000 ticks"],
  [{ to: at("08:00") }, "ends before it starts"],
  [{ outages: [period("11:00", "10:00")] }, "ends before it starts"],
  [{ pauses: ["tomorrow"] }, "not a period"],
])("%j is refused", (request, reason) => {
  expect(() => forecast(request)).toThrow(reason);
});

const readsAnswer = { id: "read", type: "log", message: "{{ steps.call.body.id }}" };
const fork = { id: "fork", type: "branch", cases: [{ when: "!has(steps.call.body.id)", next: "end" }] };

test.each([
  ["an answer's field", [call, readsAnswer, delay("90m")], "1h30m", "steps[1]", 2],
  [
    "an answer's field, with a path for failure",
    [call, { ...readsAnswer, on_error: "end" }, delay("90m")],
    "1h30m",
    "steps[1]",
    2,
  ],
  ["an action at the very end", [call, readsAnswer, delay("1h"), { ...call, id: "last" }], "1h", "steps[1]", 2],
  ["a variable that is not given", [delay("{{ vars.pause }}")], "0s", "steps[0]", 0],
  ["a branch on an answer", [call, fork, delay("90m")], "0s", "steps[1]", 0],
  ["a poll", [{ ...call, poll: { until: "response.status == 200" } }], "0s", "steps[0]", 0],
  ["an event", [{ id: "paid", type: "wait", event: "paid", key: "k", timeout: "90m" }], "1h30m", "steps[0]", 2],
])("a run's length is said to be unknown with %s, and its fixed delays count", (_name, steps, time, path, skipped) => {
  const { run_time, ticks, problems } = forecast({ steps });
  expect(run_time).toBe(time);
  expect(problems).toMatchObject([{ severity: "warning", code: "run_time_unknown", path }]);
  expect(ticks.filter(({ outcome }) => outcome === "overlap")).toHaveLength(skipped);
  expect(forecast({ steps, run_time: "1m" }).problems).toEqual([]);
});

test("a run's length is known from variables, and up to a step that is meant to fail", () => {
  const steps = [delay("{{ vars.pause }}"), { id: "stop", type: "fail", message: "No" }];
  expect(forecast({ steps, vars: { pause: "2h" } })).toMatchObject({ run_time: "2h", problems: [] });
});
