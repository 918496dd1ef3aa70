import { expect, test } from "vitest";
import { answerNext } from "./next.ts";

const NOW = Date.parse("2027-10-30T12:00Z");
const nightly = { cron: "30 2 * * *", timezone: "Europe/Berlin" };

test("occurrences follow now, with their local times and the warnings", () => {
  expect(answerNext({ ...nightly, count: 2 }, NOW)).toMatchObject({
    description: "At 02:30, every day (Europe/Berlin)",
    occurrences: [
      { at: "2027-10-31T00:30:00.000Z", local: "2027-10-31T02:30:00+02:00" },
      { at: "2027-10-31T01:30:00.000Z", local: "2027-10-31T02:30:00+01:00" },
    ],
    problems: [{ code: "dst_skipped", path: "cron" }, { code: "dst_repeated" }],
  });
});

const steps = [{ id: "a", type: "log", message: "" }];

test.each([
  ["cron", nightly],
  ["trigger.cron", { automation: { name: "a", trigger: { type: "schedule", ...nightly }, steps } }],
])("the warnings at %s are of the clock changes that follow `after`", (path, request) => {
  expect(answerNext({ ...request, after: "2029-10-01T00:00Z" }, NOW).problems).toMatchObject([
    { code: "dst_skipped", path, message: expect.stringContaining("2030") },
    { code: "dst_repeated", path, message: expect.stringContaining("2029") },
  ]);
});

test("the rarest pattern is found across 40 years", () => {
  const { occurrences } = answerNext({ cron: "0 0 * 2 SUN#5", timezone: "UTC", after: "2088-03-01T00:00Z" }, NOW);
  expect(occurrences[0].at).toBe("2128-02-29T00:00:00.000Z");
});

test("occurrences end with the year 9999", () => {
  expect(answerNext({ ...nightly, after: "9999-12-30T12:00Z" }, NOW).occurrences).toHaveLength(1);
});

const manual = { name: "a", trigger: { type: "manual" }, steps };

test.each([
  [{ ...nightly, count: 10_001 }, "from 1 to 10,000"],
  [{ ...nightly, after: "2027-01-01T00:00" }, "no UTC offset"],
  [{ cron: "@daily" }, '"timezone" is missing'],
  [{ ...nightly, cron: "0 0 30 2 *" }, "never occurs"],
  [{ automation: manual }, "needs a schedule"],
  [{}, '"automation" is missing'],
])("%j is refused", (request, reason) => {
  expect(() => answerNext(request, NOW)).toThrow(reason);
});
