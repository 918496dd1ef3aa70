import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, it } from "vitest";
import { LIMITS } from "../core/limits.ts";
import { RequestPacer } from "./request-pacer.ts";

it("closes when requests have had their share of a turn, and opens again in the next", async () => {
  let now = 0;
  const pacer = new RequestPacer(undefined, () => now);
  expect(pacer.isOpenFor("runs")).toBe(true);
  now = 9;
  expect(pacer.isOpenFor("runs")).toBe(true);
  now = 10;
  expect([pacer.isOpenFor("runs"), pacer.isOpenFor("events")]).toEqual([false, false]);
  await nextTurn();
  expect(pacer.isOpenFor("runs")).toBe(true);
});

it("lets one go on in each turn, from each line in order, and nobody past a line", async () => {
  const passed = [];
  let told = 0;
  const pacer = new RequestPacer(
    () => told++,
    () => 0,
  );
  for (const who of ["a1", "a2", "a3", "b1", "b2"]) pacer.join(who[0], () => passed.push(who));
  expect([pacer.isOpenFor("a"), pacer.isOpenFor("c")]).toEqual([false, true]);
  for (let turns = 0; turns < 5; turns++) {
    expect(passed).toHaveLength(turns);
    await nextTurn();
  }
  expect([passed, told, pacer.isOpenFor("a")]).toEqual([["a1", "b1", "a2", "b2", "a3"], 5, true]);
});

it("serves one who joins while the last goes on, and still only one a turn", async () => {
  const passed = [];
  const pacer = new RequestPacer();
  pacer.join("a", () => {
    for (const who of [1, 2]) pacer.join("a", () => passed.push(who));
  });
  for (const expected of [[], [1], [1, 2]]) {
    await nextTurn();
    expect(passed).toEqual(expected);
  }
});

it("turns away from a full line only", async () => {
  const pacer = new RequestPacer();
  const joined = Array.from({ length: LIMITS.requestsWaiting + 1 }, () => pacer.join("a", () => undefined));
  expect(joined.indexOf(false)).toBe(LIMITS.requestsWaiting);
  await new Promise((proceed) => expect(pacer.join("b", proceed)).toBe(true));
  expect(pacer.join("a", () => undefined)).toBe(true);
});
