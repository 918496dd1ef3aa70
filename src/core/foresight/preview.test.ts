import { expect, test } from "vitest";
import { answerPreview, previewView } from "./preview.ts";

const NOW = Date.parse("2027-03-01T00:00Z");
const call = { id: "call", type: "http", url: "https://example.com" };
const say = (message) => ({ id: "say", type: "log", message });

function preview(steps, { trigger = { type: "manual" }, ...request } = {}) {
  return previewView.parse(answerPreview({ automation: { name: "a", trigger, steps }, ...request }, NOW));
}

test("a delay shows its entry and its continuation", () => {
  const pause = { id: "pause", type: "delay", until: "{{ trigger.data.at }}", offset: "-24h" };
  const trigger = { type: "manual", sample: { at: "2027-03-05T10:00+01:00" } };
  const wakeAt = "2027-03-04T09:00:00.000Z";
  expect(preview([pause, say("{{ steps.pause.wake_at }}")], { trigger }).steps).toMatchObject([
    {
      started_at: "2027-03-01T00:00:00.000Z",
      input: { until: "2027-03-05T09:00:00.000Z", offset: "-1d" },
      wake_at: wakeAt,
      finished_at: wakeAt,
    },
    { started_at: wakeAt, output: { message: wakeAt } },
  ]);
});

test.each([
  ["2027-02-28T23:59:59.999Z", ["pause"]],
  ["2027-03-01T00:00:00.000Z", ["pause", "say"]],
])("at midnight, a delay until %s goes through %j and keeps that wake time", (until, path) => {
  const { steps } = preview([{ id: "pause", type: "delay", until, on_past: "end" }, say("here")]);
  expect(steps.map(({ id }) => id)).toEqual(path);
  expect(steps[0].wake_at).toBe(until);
});

test.each([
  [{ until: "{{ trigger.data.x }}" }, { x: "2027-03-02T10:00" }, '"2027-03-02T10:00" has no UTC offset'],
  [{ until: "{{ trigger.data.x }}" }, {}, "trigger.data.x is missing"],
  [{ until: "{{ trigger.data.x }}" }, { x: { a: 1 } }, "is not a timestamp"],
  [{ for: "{{ trigger.data.x }}" }, { x: 15 }, "15 is not a valid duration"],
  [{ for: "{{ trigger.data.x }}m" }, { x: -5 }, "cannot be negative"],
  [{ until: "9999-12-31T00:00Z", offset: "{{ trigger.data.x }}" }, { x: "2d" }, "outside the years"],
])("the delay %j fails on %j", (fields, data, reason) => {
  const run = preview([{ id: "pause", type: "delay", ...fields }], { data });
  expect(run).toMatchObject({ status: "failed", error: { message: expect.stringContaining(reason) } });
  expect(run.steps).toMatchObject([{ status: "failed", error: run.error }]);
});

test("a scheduled automation starts at its next occurrence", () => {
  const trigger = { type: "schedule", repeat: "day", at: "09:00", timezone: "Europe/Berlin" };
  const { steps } = preview([say("{{ trigger.type }} {{ trigger.scheduled_at }}")], { trigger });
  expect(steps[0].output.message).toBe("schedule 2027-03-01T08:00:00.000Z");
});

test("supplied results, variables and the key reach later steps", () => {
  const request = { results: { call: { body: { id: 7 } } }, vars: { team: "ops" }, key: "k" };
  const { steps } = preview([call, say("{{ steps.call.body.id }} {{ vars.team }} {{ run.key }}")], request);
  expect(steps[1].output.message).toBe("7 ops k");
});

test("a supplied failure is retried on the simulated clock", () => {
  const run = preview([call], { results: { call: { status: 503 } } });
  expect(run.status).toBe("failed");
  expect(run.steps[0].attempts.map(({ started_at }) => Date.parse(started_at) - NOW)).toEqual([
    ...[0, 2, 6, 14, 30, 62, 126, 254, 510, 990, 1470, 1950, 2430, 2910, 3390, 3600].map((second) => second * 1000),
  ]);
});

test("a branch takes its first match, or else its own next", () => {
  const cases = [1, 0].map((least) => ({ when: `trigger.data.n > ${least}`, next: `over${least}` }));
  const ends = ["other", "over0", "over1"].map((id) => ({ id, type: "fail", message: id }));
  const taken = (n) => preview([{ id: "fork", type: "branch", cases }, ...ends], { data: { n } }).error.message;
  expect([2, 1, 0].map(taken)).toEqual(["over1", "over0", "other"]);
});

test("a step on a path not taken has no output, and has() says so", () => {
  const fork = { id: "fork", type: "branch", cases: [{ when: true, next: "say" }] };
  expect(preview([fork, call, say("{{ steps.call.status }}")]).error.message).toContain("did not pass through");
  expect(preview([fork, call, say("{{ has(steps.call.error) }}")]).steps[1].output.message).toBe("false");
});

test.each([
  [{ results: { cal: {} } }, 'Did you mean "call"?'],
  [{ results: { call: { stauts: 200 } } }, 'Did you mean "status"?'],
  [{ data: "x".repeat(300_000) }, "larger than the limit of 256 KiB"],
  [{ data: JSON.parse("[".repeat(65) + "]".repeat(65)) }, "more than 64 levels"],
])("wrong request %# is refused", (request, reason) => {
  expect(() => preview([call], request)).toThrow(reason);
});

test("an event of a type that nothing listens for is warned of", () => {
  const wait = { id: "wait", type: "wait", event: "order.paid", timeout: "1h" };
  const events = ["order.paid", "Order.Paid"].map((type) => ({ at: "2027-03-01T00:10Z", type, key: "k" }));
  expect(preview([wait], { key: "k", events }).problems).toMatchObject([
    { code: "unheard_event", path: "events[1].type", message: expect.stringContaining('Did you mean "order.paid"?') },
  ]);
});

test("takes no more variables than a workspace does", () => {
  const vars = Object.fromEntries(Array.from({ length: 501 }, (_, index) => [`v${index}`, index]));
  expect(() => preview([say("a")], { vars })).toThrow(
    expect.objectContaining({ problems: [expect.objectContaining({ message: "Give at most 500 variables." })] }),
  );
});
