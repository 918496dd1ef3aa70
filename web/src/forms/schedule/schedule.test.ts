import { expect, test } from "vitest";
import { parseCron } from "../../../../src/core/schedule/cron.ts";
import { CRON_PARTS, withChoices } from "./cron-parts.ts";
import { changeRepeat, choicesOf, REPEATS, readTiming } from "./timing.ts";

const PRESETS = [
  { repeat: "minute" },
  { repeat: "hour", minute: 15 },
  { repeat: "weekday", at: "9:05" },
  { repeat: "week", at: "09:00", weekdays: ["Sunday", "thu"] },
  { repeat: "month", at: "09:00", day: "last" },
  { repeat: "month", at: "09:00", weekday: "mon", nth: "second" },
].map((timing) => ({ type: "schedule", timezone: "Europe/Berlin", ...timing }));

const changed = (trigger, repeat, earlier?) =>
  JSON.parse(JSON.stringify({ ...trigger, ...changeRepeat(trigger, repeat, earlier) }));

test.each(PRESETS)("a schedule for every $repeat is valid as any other, and the same as a custom one", (trigger) => {
  for (const repeat of Object.keys(REPEATS)) expect(readTiming(changed(trigger, repeat)), repeat).toBeDefined();
  expect(readTiming(changed(trigger, "custom")).cron).toEqual(readTiming(trigger).cron);
});

test.each(["*/15 9-17 * * 1-5", "5/20 0,12 1-3,L JAN,JUL FRI-SUN", "0 9 ? * SUN#2,5L,0L", "@weekly", "0 9 1-31 * 0-7"])(
  "the lists of choices say all that %s does",
  (expression) => {
    const cron = parseCron(expression);
    for (const part of CRON_PARTS) {
      const chosen = part.chosenIn(cron);
      expect(part.options.map(({ value }) => value)).toEqual(expect.arrayContaining(chosen));
      expect(parseCron(withChoices(expression, part, chosen))).toEqual(cron);
    }
  },
);

test("choices are written in short, and none as every one", () => {
  const [minutes, hours] = CRON_PARTS;
  expect(withChoices("0 9 * * MON", minutes, ["30", "0", "45", "15"])).toBe("*/15 9 * * MON");
  expect(withChoices("0 9 * * MON", hours, [])).toBe("0 * * * MON");
});

test.each([...PRESETS, { ...PRESETS[0], repeat: "day", at: "17:45" }])(
  "a schedule for every $repeat is the same after a visit to cron, or to any other kind",
  (trigger) => {
    const { cron } = readTiming(trigger);
    expect(readTiming(changed(changed(trigger, "custom"), trigger.repeat)).cron).toEqual(cron);
    for (const repeat of Object.keys(REPEATS)) {
      const visited = changed(trigger, repeat);
      const back = changed(visited, trigger.repeat, choicesOf(trigger));
      expect(readTiming(back).cron, repeat).toEqual(cron);
    }
  },
);
