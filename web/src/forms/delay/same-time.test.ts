import { expect, test } from "vitest";
import { asElapsed, readSameTime, sameTimeFor, writeSameTime } from "./same-time.ts";

const TIME = "{{ trigger.data.at }}";

test.each([
  '{{ add_calendar(trigger.data.at, "-1 day", "Europe/Berlin") }}',
  '{{ add_calendar(now, "14 days", trigger.data.?zone.orValue("UTC")) }}',
  '{{ add_calendar(local_time(trigger.data.at, "UTC"), "2 weeks", vars.zone) }}',
  '{{ add_calendar(add_calendar(now, "1 day", "UTC"), "-12 months", "UTC") }}',
  '{{ add_calendar(now, "1 year", "UTC") }}',
])("%s is written as it was read", (until) => {
  expect(writeSameTime(readSameTime({ until }))).toBe(until);
});

test("another spelling is read", () => {
  expect(readSameTime({ until: "{{add_calendar( trigger.data.at,'-3d','UTC' )}}" })).toEqual({
    time: TIME,
    amount: "3",
    unit: "day",
    isBefore: true,
    zone: "UTC",
  });
});

test.each([
  { until: TIME },
  { until: '{{ add_calendar(now, "1 month 2 days", "UTC") }}' },
  { until: '{{ add_calendar(now, "1 day", "UTC") + duration("1h") }}' },
  { until: '{{ add_calendar(now, "1 day", "UTC") }}', offset: "1h" },
  { until: '{{ add_calendar(now, vars.span, "UTC") }}' },
])("%j stays an expression", (step) => {
  expect(readSameTime(step)).toBeUndefined();
});

test.each([
  ["-48h", "-2d"],
  ["2w", "2w"],
])("the offset %s goes there and comes back as %s", (offset, back) => {
  const until = sameTimeFor({ until: TIME, offset }, "UTC");
  expect(asElapsed(readSameTime({ until }))).toEqual({ until: TIME, offset: back });
});

test.each(["36h", undefined, "{{ vars.offset }}"])("the offset %s has no local time to keep", (offset) => {
  expect(sameTimeFor({ until: TIME, offset }, "UTC")).toBeUndefined();
});
