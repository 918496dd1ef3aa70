import { expect, test } from "vitest";
import { consequenceInBrief } from "./events.ts";

test.each([
  [["overlap", "started"], "job: started (+1 more)"],
  [["cancelled", "filtered"], "job: cancelled (+1 more)"],
])("a list sums up the effects %s as %s", (outcomes, line) => {
  const effects = outcomes.map((outcome) => ({ outcome, automation: "job", message: outcome }));
  expect(consequenceInBrief({ effects, effect_count: 2, is_delivered: true })).toBe(line);
});
