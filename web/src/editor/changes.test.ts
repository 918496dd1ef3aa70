import { expect, test } from "vitest";
import { changesInWords } from "./changes.ts";

const daily = { type: "schedule", repeat: "day", at: "09:00", timezone: "UTC" };
const pause = { id: "pause", type: "delay", for: "1h" };
const note = { id: "note", type: "log", message: "Hello" };
const live = { name: "demo", trigger: daily, steps: [pause, note] };

test.each([
  [{}, []],
  [
    { trigger: { ...daily, repeat: "weekday" } },
    ["The trigger changes from “Every day at 09:00 (UTC)” to “Every weekday at 09:00 (UTC)”."],
  ],
  [{ steps: [{ ...pause, for: "2h" }, note] }, ["Step pause changes from “For 1 hour” to “For 2 hours”."]],
  [{ steps: [{ ...pause, next: "end" }, note] }, ["Step pause is changed."]],
  [{ steps: [{ ...note, id: "greet" }, note] }, ["Step greet is new: “Hello”.", "Step pause is removed."]],
  [{ steps: [note, pause] }, ["The steps are in another order."]],
  [{ title: "Demo", settings: { time_limit: "1d" } }, ["The title is changed.", "The settings are changed."]],
])("%j is told in words", (change, expected) => {
  expect(changesInWords(live, { ...live, ...change })).toEqual(expected);
});
