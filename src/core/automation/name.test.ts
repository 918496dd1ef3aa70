import { expect, it } from "vitest";
import { automationName, nameFrom } from "./name.ts";

it.each([
  [" Café orders (Straße 2)! ", "cafe-orders-strasse-2"],
  ["Ada's report", "adas-report"],
  ["予約", ""],
  [`${"a".repeat(59)} b`, "a".repeat(59)],
  [`${"a".repeat(55)} weekly`, "a".repeat(55)],
])("suggests a name for %j", (title, name) => {
  expect(nameFrom(title)).toBe(name);
});

it.each([
  ["Café Orders", "cafe-orders"],
  ["Größe", "grosse"],
  ["日本", "daily-report"],
  [17, "daily-report"],
])("the refusal of the name %j offers %j", (written, offered) => {
  expect(automationName.safeParse(written).error?.issues[0]?.message).toContain(`as in "${offered}"`);
});
