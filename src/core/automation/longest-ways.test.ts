import { expect, test } from "vitest";
import { HOUR } from "../time/units.ts";
import { readParts } from "./check.ts";
import { longestWays } from "./longest-ways.ts";

function ways(steps, most, preferred?) {
  return longestWays(readParts({ steps }).flow, most, preferred).map((waits) =>
    waits.map(({ node, waitMs }) => `${node.id} ${waitMs === undefined ? "?" : waitMs / HOUR}`).join(", "),
  );
}

const fork = (id, next) => ({ id, type: "branch", cases: [{ when: "true", next }] });

test("a wait counts its timeout on its timeout path only, and a mapped time is unknown", () => {
  const steps = [
    { id: "booked", type: "delay", until: "{{ trigger.data.at }}", on_past: "answer" },
    { id: "answer", type: "wait", event: "confirmed", timeout: "12h", next: "end", on_timeout: "later" },
    { id: "later", type: "delay", for: "2h" },
  ];
  expect(ways(steps, 5)).toEqual(["booked ?, answer 12, later 2", "booked ?, answer ?"]);
});

test("paths through the preferred step come first", () => {
  const steps = [
    fork("fork", "short"),
    { id: "long", type: "delay", for: "9h", next: "end" },
    { id: "short", type: "delay", for: "1h" },
  ];
  expect(ways(steps, 1)).toEqual(["long 9"]);
  expect(ways(steps, 1, 2)).toEqual(["short 1"]);
});

test("of 2 to the power of 250 paths it finds the longest", () => {
  const steps = Array.from({ length: 250 }, (_, index) => [
    fork(`fork${index}`, index === 249 ? "end" : `fork${index + 1}`),
    { id: `delay${index}`, type: "delay", for: `${index + 1}h` },
  ]).flat();
  const totals = longestWays(readParts({ steps }).flow, 3).map((waits) => waits.reduce((sum, w) => sum + w.waitMs, 0));
  expect(totals).toEqual([31_375 * HOUR, 31_374 * HOUR, 31_373 * HOUR]);
});

test("a flow with a cycle has no ways", () => {
  expect(ways([{ id: "again", type: "delay", for: "1h", next: "again" }], 3)).toEqual([]);
});
