import { afterAll, expect, test } from "vitest";
import { PATIENT, seedRange, simulate, situationsMet } from "./simulate.ts";
import { SqliteDatabase } from "./sqlite-database.ts";
import { storyOf } from "./story.ts";

const SEEDS_PER_TEST = 50;

const [first, last] = seedRange("1-300");
const met = new Set();
const database = new SqliteDatabase();
afterAll(() => database.remove());

for (let from = first; from <= last; from += SEEDS_PER_TEST) {
  const to = Math.min(from + SEEDS_PER_TEST - 1, last);
  test(`seeds ${from} to ${to} keep every promise`, PATIENT, async () => {
    for (const situation of await situationsMet([from, to], database)) met.add(situation);
  });
}

// Without this, a workload that had stopped reaching a situation would still pass.
if (!process.env.SEEDS) {
  test("those seeds meet every fault and every outcome", () => {
    const situations = [
      ["crash", "stop", "freeze", "refusal", "jumpAhead", "jumpBack", "freezeBefore", "freezeAfter"],
      ["yearsAhead", "clock corrected", "schedule planned again", "missed stretch shortened"],
      ["crashBefore", "crashAfter", "failBefore", "failAfter", "slow action", "late action", "hanging action"],
      ["tick started", "tick caught_up", "tick missed", "tick overlap", "wake time moved", "delay past"],
      ["keyed tick started", "keyed tick caught_up", "keyed tick missed", "keyed tick overlap", "backfill finished"],
      ["retired automation came back"],
      ["retries ended after an hour", "retries ended for an occurrence"],
      ["action held for a window", "action past", "message waits for its connection"],
      ["run succeeded", "run failed", "run expired", "run retried", "run replaced", "run left the queue"],
      [
        "event delivered late",
        "timer held for a cancel",
        "trigger event outdated",
        "wait woken by an event that came first",
      ],
      ["start failed with expression_failed", "start failed with chain_too_long", "condition failed on an event"],
      ["version left to another node", "lock found taken", "run caught up with a later event"],
      ["run cancelled by an event", "wait woken", "wait timed out", "attempt taken from a living node"],
      [
        "call ended with success",
        "call ended with child_failed",
        "call ended with call_timeout",
        "call ended with on_timeout",
      ],
      ["event collected", "event collected before the step", "collection full", "collection ended by time"],
      ["link answered its run", "link answered a run without a key", "link used too late", "link withdrawn"],
      ["message opted_out", "message capped", "retry at the cap"],
      ["waiting run upgraded", "run upgraded during an attempt", "action sent anew after an upgrade"],
      ["call left to itself", "call fed by pages", "results read", "last page taken", "later page tried again"],
      [
        "child stopped",
        "child retried by hand",
        "child retried by its parent",
        "child started anew",
        "child of a child",
      ],
      ["item without a child: stopped", "item without a child: paused", "item without a child: overlap"],
    ];
    expect(situations.flat().filter((situation) => !met.has(situation))).toEqual([]);
  });
}

test("a seed gives the same history every time, and another seed another", PATIENT, async () => {
  const historyOf = async (seed) => {
    const world = await simulate(seed, database);
    return JSON.stringify([storyOf(world), world.history.transactions.map(({ entries }) => entries)]);
  };
  const histories = new Set();
  const seeds = Array.from({ length: Math.min(10, last - first + 1) }, (_, index) => first + index);
  for (const seed of [...seeds, ...seeds.toReversed()]) histories.add(`${seed} ${await historyOf(seed)}`);
  expect(histories.size).toBe(seeds.length);
  expect(new Set([...histories].map((history) => history.replace(/^\d+/, ""))).size).toBe(seeds.length);
});
