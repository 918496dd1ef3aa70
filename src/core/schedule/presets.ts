import type { TimeOfDay } from "../schema/clock-fields.ts";
import { MONTHS, pad, WEEKDAYS } from "../time/calendar.ts";
import { durationInWords } from "../time/duration.ts";
import { listWords, ordinal, plural } from "../wording.ts";
import { businessDayInWords } from "./business-days.ts";
import type { Nth, NthWeekday } from "./cron.ts";

type DayOfMonth =
  | { day: Nth; business_day?: undefined }
  | { day?: undefined; business_day: number }
  | { day?: undefined; business_day?: undefined; weekday: number; nth: Nth };

/** `every` is a number of periods, or for an interval milliseconds. */
export type Preset =
  | { repeat: "minute" }
  | { repeat: "interval"; every: { ms: number } }
  | { repeat: "hour"; minute?: number }
  | ({ at: TimeOfDay; every?: { count: number } } & (
      | { repeat: "day" | "weekday" }
      | { repeat: "week"; weekdays: number[] }
      | ({ repeat: "month" } & DayOfMonth)
      | ({ repeat: "year"; month: number } & DayOfMonth)
    ));

/** As in "second Monday". */
export function nthInWords({ weekday, nth }: NthWeekday): string {
  return `${nth === "last" ? nth : ordinal(nth)} ${WEEKDAYS[weekday]}`;
}

/** A preset as people say it, and as a cron expression. That leaves out `every` and `business_day`. */
export function expandPreset(preset: Preset): { expression: string; words: string } {
  if (preset.repeat === "minute") return { expression: "* * * * *", words: "Every minute" };
  if (preset.repeat === "interval")
    return { expression: "* * * * *", words: `Every ${durationInWords(preset.every.ms).replace(/^1 (\w+)$/, "$1")}` };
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
  const count = preset.every?.count ?? 1;
  const every = `Every ${count === 1 ? preset.repeat : plural(count, preset.repeat)}`;
  switch (preset.repeat) {
    case "day":
      return ["* * *", every];
    case "weekday":
      return ["* * 1-5", every];
    case "week": {
      const mondayFirst = [1, 2, 3, 4, 5, 6, 0].filter((weekday) => preset.weekdays.includes(weekday));
      const days = listWords(mondayFirst.map((day) => WEEKDAYS[day] as string));
      return [`* * ${mondayFirst.join(",")}`, count === 1 ? `Every ${days}` : `${every} on ${days}`];
    }
    case "month": {
      const [day, weekday, words] = expandDayOfMonth(preset);
      return [`${day} * ${weekday}`, count === 1 ? `On ${words} of every month` : `${every} on ${words}`];
    }
    case "year": {
      const [day, weekday, words] = expandDayOfMonth(preset);
      const date = typeof preset.day === "number" ? preset.day : `${words} of`;
      return [`${day} ${preset.month} ${weekday}`, `${every} on ${date} ${MONTHS[preset.month - 1]}`];
    }
  }
}

function expandDayOfMonth(chosen: DayOfMonth): [dayField: string, weekdayField: string, words: string] {
  if (chosen.day === "last") return ["L", "*", "the last day"];
  if (chosen.day !== undefined) return [String(chosen.day), "*", `day ${chosen.day}`];
  if (chosen.business_day !== undefined) return ["*", "*", `the ${businessDayInWords(chosen.business_day)}`];
  const { weekday, nth } = chosen;
  return ["*", `${weekday}${nth === "last" ? "L" : `#${nth}`}`, `the ${nthInWords(chosen)}`];
}
