import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { writeEndpoints } from "../scripts/endpoints.js";
import { writeShapes } from "../scripts/shapes.js";
import { automationJsonSchema } from "../src/core/automation/schema.ts";

const committed = JSON.parse(readFileSync(new URL("../automation.schema.json", import.meta.url), "utf8"));
const accepts = (file) => z.fromJSONSchema(committed).safeParse(file).success;

const trigger = { type: "schedule", repeat: "week", weekdays: ["mon", "thu"], at: "09:00", timezone: "Europe/Berlin" };
const steps = [
  { id: "pause", type: "delay", for: "1h30m" },
  { id: "post", type: "http", url: "https://example.com/hook", json: { at: "{{ now }}" }, retry: { attempts: 3 } },
];
const good = { name: "weekly-report", trigger, steps };

test("the committed schema is current", () => {
  expect(committed, "Run `npm run schema`.").toEqual(automationJsonSchema());
});

test.each([
  ["sdk/shapes.ts", writeShapes],
  ["client/endpoints.ts", writeEndpoints],
])("%s is current", async (file, write) => {
  const committedText = readFileSync(new URL(`../src/${file}`, import.meta.url), "utf8");
  const load = (path) => import(new URL(`../src/${path}.ts`, import.meta.url).href);
  expect(committedText, "Run `npm run schema`.").toBe(await write(load));
});

test("it accepts a good file", () => {
  expect(accepts(good)).toBe(true);
});

test.each([
  ["at the top", { titel: "Report" }],
  ["in the trigger", { trigger: { ...trigger, mised: "skip" } }],
  ["in a step", { steps: [{ ...steps[1], timout: "5s" }] }],
])("it refuses a misspelt field %s", (_where, change) => {
  expect(accepts({ ...good, ...change })).toBe(false);
});
