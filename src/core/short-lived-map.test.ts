import { expect, it } from "vitest";
import { ShortLivedMap } from "./short-lived-map.ts";

it.each([7, 2 ** 40, "run 0 1", "constructor", "__proto__"])("holds an entry under %s until it is removed", (key) => {
  const map = new ShortLivedMap();
  map.add("other", "stays");
  expect(map.get(key)).toBeUndefined();
  map.add(key, "goes");
  expect([map.get(key), map.all().toSorted()]).toEqual(["goes", ["goes", "stays"]]);
  map.remove(key);
  expect([map.get(key), map.all()]).toEqual([undefined, ["stays"]]);
});
