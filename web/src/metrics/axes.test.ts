import { expect, it } from "vitest";
import { formatDuration } from "../../../src/core/time/duration.ts";
import { findZone } from "../../../src/core/time/zone.ts";
import { durationTicks } from "./duration-ticks.ts";
import { findPeriod, startOf } from "./periods.ts";

it.each([
  ["24h", "Asia/Kathmandu", "2027-05-02T08:15Z"],
  ["30d", "America/New_York", "2027-04-04T04:00Z"],
  ["unknown", "UTC", "2027-05-02T09:00Z"],
])("starts the period %s on a round time in %s", (id, zone, start) => {
  expect(startOf(findPeriod(id), findZone(zone), Date.parse("2027-05-03T08:10Z"))).toBe(Date.parse(start));
});

it.each([
  [0, "0s 1ms"],
  [70_000, "0s 30s 1m 1m30s"],
  [30 * 86_400_000, "0s 10d 20d 30d"],
])("marks round durations up to %d ms", (longest, marks) => {
  expect(durationTicks(longest).map(formatDuration).join(" ")).toBe(marks);
});
