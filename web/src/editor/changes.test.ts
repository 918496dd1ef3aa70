import { expect, test, vi } from "vitest";
import { changesInWords } from "./changes.ts";

// The kinds of step come with their forms, whose client needs a window.
vi.mock("../api/client.ts", () => ({ api: {} }));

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
  [{ result: { n: 1 } }, ["The result is new."]],
  [
    {
      steps: [pause, note, { id: "fan", type: "call", automation: "dun", each: "{{ steps.get.items }}", wait: false }],
    },
    ["Step fan is new: “Run dun for each of ‹get.items›, without waiting”."],
  ],
  [
    { steps: [pause, note, { id: "get", type: "http", url: "https://example.com/", pages: {} }] },
    ["Step get is new: “All pages of GET example.com/”."],
  ],
  [{ steps: [note, pause] }, ["The steps are in another order."]],
  [{ title: "Demo", settings: { time_limit: "1d" } }, ["The title is changed.", "The settings are changed."]],
])("%j is told in words", (change, expected) => {
  expect(changesInWords(live, { ...live, ...change })).toEqual(expected);
});
