import { expect, test } from "vitest";
import { checkAutomation } from "./check.ts";

const NOW = Date.parse("2027-03-01T00:00Z");
const WORKSPACE = { secrets: [], variables: ["shop"], connections: new Map() };
const SAMPLED = { type: "manual", sample: { name: "Ada", booking: { id: 1 }, coupon: null, items: [] } };
const log = (source, id = "say") => ({ id, type: "log", message: `{{ ${source} }}` });

function warningsOf(steps, { trigger = SAMPLED, settings = {} } = {}) {
  const { automation, problems } = checkAutomation({ name: "a", trigger, settings, steps }, NOW, WORKSPACE);
  expect(automation).toBeDefined();
  return problems.map(({ code, path, message }) => `${code} ${path}: ${message}`);
}

test.each([
  ["vars.shp", /^unknown_variable steps\[0\].message: There is no variable "shp".*Did you mean "shop"/],
  ['vars["base-url"]', /no variable "base-url".*belfry vars set/],
  [
    "trigger.data.nme + trigger.data.nme",
    /^not_in_sample steps\[0\].message: .* trigger.data.nme. Did you mean "name"/,
  ],
  ["trigger.data.booking.starts.at", /no trigger.data.booking.starts. .*has\(trigger.data.booking.starts\)/],
  ["has(trigger.data.other) ? trigger.data.phone : 1", /no trigger.data.phone/],
])("%s is warned of once", (source, warning) => {
  expect(warningsOf([log(source)])).toEqual([expect.stringMatching(warning)]);
});

test.each([
  "vars.shop + trigger.data.name",
  'vars.?other.orValue("")',
  'trigger.data.?guest.name.orValue("")',
  'has(trigger.data.guest.name) ? trigger.data.guest.name : ""',
  '"guest" in trigger.data ? trigger.data.guest : ""',
  "trigger.data.coupon.code",
  "trigger.data.items.map(item, item.sku)",
])("%s is not", (source) => {
  expect(warningsOf([log(source)])).toEqual([]);
});

test("a field that another step asks about may be missing, as may any without a sample", () => {
  const fork = { id: "fork", type: "branch", cases: [{ when: "!has(trigger.data.phone)", next: "end" }] };
  expect(warningsOf([fork, log("trigger.data.phone")])).toEqual([]);
  expect(warningsOf([log("trigger.data.phone")], { trigger: { type: "manual" } })).toEqual([]);
});

test("the sample stands for the trigger's event, and for no other", () => {
  const where = "event.data.total > 1";
  const trigger = { ...SAMPLED, type: "event", event: "booked", where };
  const settings = { cancel_on: [{ event: "cancelled", where }] };
  expect(warningsOf([{ id: "paid", type: "wait", event: "paid", where }], { trigger, settings })).toEqual([
    expect.stringMatching(/^not_in_sample trigger.where: /),
  ]);
});

test("a sample says nothing of the other types of event that steps tell apart", () => {
  const trigger = { ...SAMPLED, type: "event", event: ["booked", "moved"] };
  expect(warningsOf([log('trigger.event == "moved" ? trigger.data.from : ""')], { trigger })).toEqual([]);
  expect(warningsOf([log("trigger.data.from")], { trigger })).toHaveLength(1);
});

test("a fixed time is warned of if the earliest run would expire before it", () => {
  const until = (time, more = {}) => [{ id: "pause", type: "delay", until: time, ...more }];
  expect(warningsOf(until("2027-03-31T00:00Z"))).toEqual([
    expect.stringMatching(/^may_exceed_time_limit steps\[0\].until: .*wait 30 days at "pause".*raise the time limit/),
  ]);
  expect(warningsOf(until("2027-03-31T00:00Z", { offset: "-1s" }))).toEqual([]);
  expect(warningsOf(until("2027-03-30T00:00Z", { offset: "2d" }))).toHaveLength(1);
  expect(warningsOf(until("2027-03-31T00:00Z"), { settings: { time_limit: "31d" } })).toEqual([]);
  const inDecember = { type: "schedule", cron: "0 9 1 12 *", timezone: "UTC" };
  expect(warningsOf(until("2027-12-24T00:00Z"), { trigger: inDecember })).toEqual([]);
});
