import type { TimeOfDay } from "../schema/clock-fields.ts";
import { pad, WEEKDAYS } from "../time/calendar.ts";
import { listWords } from "../wording.ts";
import type { Nth, NthWeekday } from "./cron.ts";

export type Preset =
  | { repeat: "minute" }
  | { repeat: "hour"; minute?: number }
  | { repeat: "day" | "weekday"; at: TimeOfDay }
  | { repeat: "week"; at: TimeOfDay; weekdays: number[] }
  | { repeat: "month"; at: TimeOfDay; day: Nth }
  | { repeat: "month"; at: TimeOfDay; day?: undefined; weekday: number; nth: Nth };

export const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** As in "second Monday". */
export function nthInWords({ weekday, nth }: NthWeekday): string {
  return `${nth === "last" ? nth : ORDINALS[nth - 1]} ${WEEKDAYS[weekday]}`;
}

/** A preset as a cron expression, and as people say it. */
export function expandPreset(preset: Preset): { expression: string; words: string } {
  if (preset.repeat === "minute") return { expression: "* * * * *", words: "Every minute" };
  if (preset.repeat === "hour") {
    const minute = preset.minute ?? 0;
    const words = minute === 0 ? "Every hour, on the hour" : `Every hour at :${pad(minute)}`;
    return { expression: `${minute} * * * *`, words };
  }
  const { hour, minute } = preset.at;
  const [dayFields, words] = expandDays(preset);
  return { expression: `${minute} ${hour} ${dayFields}`, words: `${words} at ${pad(hour)}:${pad(minute)}` };
}

function expandDays(preset: Extract<Preset, { at: TimeOfDay }>): [dayFields: string, words: string] {
  switch (preset.repeat) {
    case "day":
      return ["* * *", "Every day"];
    case "weekday":
      return ["* * 1-5", "Every weekday"];
    case "week": {
      const mondayFirst = [1, 2, 3, 4, 5, 6, 0].filter((weekday) => preset.weekdays.includes(weekday));
      return [`* * ${mondayFirst.join(",")}`, `Every ${listWords(mondayFirst.map((day) => WEEKDAYS[day] as string))}`];
    }
    case "month": {
      if (preset.day === "last") return ["L * *", "On the last day of every month"];
      if (preset.day !== undefined) return [`${preset.day} * *`, `On day ${preset.day} of every month`];
      const { weekday, nth } = preset;
      return [`* * ${weekday}${nth === "last" ? "L" : `#${nth}`}`, `On the ${nthInWords(preset)} of every month`];
    }
  }
}
