import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { nameFromTitle } from "./name-from-title.ts";
import { STARTERS } from "./starters.ts";

it("offers a blank start and every example", () => {
  const examples = readdirSync(new URL("../../../examples", import.meta.url)).filter((name) => name.endsWith(".yaml"));
  expect(STARTERS.map(({ id }) => id.split("/").at(-1))).toEqual(["blank", ...examples]);
});

it.each([
  [" Café orders (Straße 2)! ", "cafe-orders-strasse-2"],
  ["Ada's report", "adas-report"],
  ["予約", ""],
  [`${"a".repeat(59)} b`, "a".repeat(59)],
])("suggests a name for %j", (title, name) => {
  expect(nameFromTitle(title)).toBe(name);
});
