import { expect, test } from "vitest";
import { nearest, quote } from "./wording.ts";

test.each([
  ["ofset", "offset"],
  ["fro", "for"],
  ["ID", "id"],
  ["bad", undefined],
  ["duration", undefined],
])("the nearest to %s is %s", (word, guess) => {
  expect(nearest(word, ["id", "for", "offset"])).toBe(guess);
});

test("a quoted value is short, on one line and never cut inside a character", () => {
  const quoted = quote(`\n${"😀".repeat(500)}`);
  expect(quoted).toBe(`"\\n${"😀".repeat(58)}…`);
});
