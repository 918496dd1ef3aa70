import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { STARTERS } from "./starters.ts";

it("offers a blank start and every example", () => {
  const examples = readdirSync(new URL("../../../examples", import.meta.url)).filter((name) => name.endsWith(".yaml"));
  expect(STARTERS.map(({ id }) => id.split("/").at(-1))).toEqual(["blank", ...examples]);
});
