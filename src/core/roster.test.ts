import { expect, it } from "vitest";
import { Roster } from "./roster.ts";

it.each([7, 2 ** 40, "run 0 1", "constructor", "__proto__"])("holds an entry under %s until it is removed", (key) => {
  const roster = new Roster();
  roster.add("other", "stays");
  expect(roster.get(key)).toBeUndefined();
  roster.add(key, "goes");
  expect([roster.get(key), roster.all().toSorted()]).toEqual(["goes", ["goes", "stays"]]);
  roster.remove(key);
  expect([roster.get(key), roster.all()]).toEqual([undefined, ["stays"]]);
});
