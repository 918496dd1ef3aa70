// A cron expression as five lists of choices.
import { type Cron, splitCron } from "../../../../src/core/schedule/cron.ts";
import { toField, toRanges } from "../../../../src/core/schedule/describe.ts";
import { MONTHS, pad, WEEKDAYS } from "../../../../src/core/time/calendar.ts";
import { ORDINALS } from "../../../../src/core/wording.ts";

export interface CronPart {
  label: string;
  /** What no choice means. */
  every: string;
  /** Each value is as cron writes it. */
  options: { value: string; label: string }[];
  chosenIn(cron: Cron): string[];
  /** How many values there are, for a part that counts from zero and can be written in steps. */
  size?: number;
}

function numbered(count: number, first: number, label: (value: number) => string): CronPart["options"] {
  return Array.from({ length: count }, (_, index) => ({ value: String(first + index), label: label(first + index) }));
}

function unlessAll(values: number[], count: number): string[] {
  return values.length === count ? [] : values.map(String);
}

function nthValue(weekday: number, nth: number | "last"): string {
  return `${weekday % 7}${nth === "last" ? "L" : `#${nth}`}`;
}

const EVERY_WEEKDAY = numbered(7, 1, (day) => WEEKDAYS[day % 7] as string);
const NTH_WEEKDAYS = [...ORDINALS, "last"].flatMap((word, index) =>
  EVERY_WEEKDAY.map(({ value, label }) => ({
    value: nthValue(Number(value), word === "last" ? word : index + 1),
    label: `The ${word} ${label}`,
  })),
);

const NEAREST_WEEKDAYS = numbered(31, 1, String).map(({ value }) => ({
  value: `${value}W`,
  label: `Weekday nearest day ${value}`,
}));

/** In the order of cron's fields. */
export const CRON_PARTS: CronPart[] = [
  {
    label: "Minutes",
    every: "Every minute",
    options: numbered(60, 0, (minute) => `:${pad(minute)}`),
    chosenIn: ({ minutes }) => unlessAll(minutes, 60),
    size: 60,
  },
  {
    label: "Hours",
    every: "Every hour",
    options: numbered(24, 0, (hour) => pad(hour)),
    chosenIn: ({ hours }) => unlessAll(hours, 24),
    size: 24,
  },
  {
    label: "Days of the month",
    every: "Any day",
    options: [
      ...numbered(31, 1, String),
      { value: "L", label: "Last day" },
      { value: "LW", label: "Last weekday" },
      ...NEAREST_WEEKDAYS,
    ],
    chosenIn: ({ days }) => [
      ...(days?.dates.map(String) ?? []),
      ...(days?.last ? ["L"] : []),
      ...(days?.nearest?.map((day) => `${day === "last" ? "L" : day}W`) ?? []),
    ],
  },
  {
    label: "Months",
    every: "Every month",
    options: numbered(12, 1, (month) => MONTHS[month - 1] as string),
    chosenIn: ({ months }) => unlessAll(months, 12),
  },
  {
    label: "Weekdays",
    every: "Any weekday",
    options: [...EVERY_WEEKDAY, ...NTH_WEEKDAYS],
    chosenIn: ({ weekdays }) => [
      ...(weekdays?.every.map((day) => String(day || 7)).sort() ?? []),
      ...(weekdays?.nths.map(({ weekday, nth }) => nthValue(weekday, nth)) ?? []),
    ],
  },
];

/** Writes one field anew, and leaves the others as their author wrote them. */
export function withChoices(expression: string, part: CronPart, chosen: string[]): string {
  const numbers = chosen.map(Number).filter(Number.isInteger);
  numbers.sort((a, b) => a - b);
  const others = chosen.filter((value) => !Number.isInteger(Number(value)));
  const written = part.size ? toField(numbers, part.size) : [...toRanges(numbers), ...others].join(",");
  const fields = splitCron(expression).with(CRON_PARTS.indexOf(part), written || "*");
  return fields.join(" ").toUpperCase();
}
