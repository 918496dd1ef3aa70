import { Chip, Group, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { businessDayInWords } from "../../../../src/core/schedule/business-days.ts";
import type { CycleUnit } from "../../../../src/core/schedule/cycle.ts";
import type { Repeat } from "../../../../src/core/schedule/pattern-fields.ts";
import { indexOfName, MONTHS, startOfDay, WEEKDAYS } from "../../../../src/core/time/calendar.ts";
import { formatLocal } from "../../../../src/core/time/format.ts";
import { findZone } from "../../../../src/core/time/zone.ts";
import { ORDINALS } from "../../../../src/core/wording.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { MONDAY_FIRST } from "../../time/week.ts";
import { ClockInput } from "../fields/clock-input.tsx";
import { DurationField } from "../fields/duration-field.tsx";
import { useField, useScope } from "../fields/form.tsx";
import { ControlGroup, errorOf, Frame, type Labelled } from "../fields/frame.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { SelectField, WholeNumberField } from "../fields/plain-fields.tsx";
import { asList, asText, asWord, attempt } from "../written.ts";
import classes from "./schedule.module.css";

const WEEKDAY_OPTIONS = MONDAY_FIRST.map((label) => ({
  value: label.slice(0, 3).toLowerCase(),
  label,
}));
const DAY_OPTIONS = [
  ...Array.from({ length: 31 }, (_, index) => ({ value: index + 1, label: String(index + 1) })),
  { value: "last", label: "Last day" },
];
const NTH_OPTIONS = [...ORDINALS, "last"].map((word, index) => ({
  value: word === "last" ? word : index + 1,
  label: word.charAt(0).toUpperCase() + word.slice(1),
}));

const MONTH_OPTIONS = MONTHS.map((label, index) => ({ value: index + 1, label }));
const BUSINESS_DAY_OPTIONS = [1, -1]
  .flatMap((sign) =>
    Array.from({ length: 31 }, (_, index) => {
      const words = businessDayInWords(sign * (index + 1));
      return { value: sign * (index + 1), label: `The ${words}` };
    }),
  )
  .sort((one, other) => Math.abs(one.value) - Math.abs(other.value));

function readMonth(value: Json): number | undefined {
  return indexOfName(MONTHS, asWord(value)) + 1 || undefined;
}

function readWeekday(value: Json): string | undefined {
  return indexOfName(WEEKDAYS, asWord(value)) < 0 ? undefined : asWord(value).slice(0, 3);
}

export function PresetFields({ repeat }: { repeat: Exclude<Repeat, "custom"> }): ReactNode {
  if (repeat === "minute") return null;
  if (repeat === "hour") return <WholeNumberField name="minute" label="Minutes past the hour" placeholder="0" />;
  if (repeat === "interval") {
    const description =
      "Elapsed time, which no clock change moves. To count it from a time of your own, set a start below.";
    return <DurationField name="every" label="Every" description={description} usual="m" />;
  }
  return (
    <>
      {repeat === "week" && <WeekdaysField label="Weekdays" />}
      {repeat === "year" && <SelectField name="month" label="Month" options={MONTH_OPTIONS} read={readMonth} />}
      {(repeat === "month" || repeat === "year") && <DayOfMonthFields />}
      <TimeField name="at" label="Time" />
      {repeat !== "weekday" && <EveryField unit={repeat} />}
    </>
  );
}

/** A count needs a start, so the first one brings today with it. */
function EveryField({ unit }: { unit: CycleUnit }): ReactNode {
  const { fields, update } = useScope();
  const field = useField("every");
  const change = (text: string): void => {
    const every = /^\d{1,15}$/.test(text) ? Number(text) : text || undefined;
    const zone = attempt(() => findZone(fields.timezone)) ?? viewerZone;
    const today = formatLocal(zone.instantOf(startOfDay(zone.wallTimeAt(Date.now()))), zone);
    update({ every, ...(Number(every) > 1 && fields.starts_at === undefined && { starts_at: today }) });
  };
  return (
    <Frame field={field}>
      <TextInput
        label={`Every how many ${unit}s`}
        description={
          Number(field.value) > 1 && "The count begins with the first occurrence from the start, which is set below."
        }
        placeholder="1"
        inputMode="numeric"
        value={asText(field.value)}
        onChange={({ target }) => change(target.value)}
        error={errorOf(field)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}

export function TimeField({ name, label }: Labelled): ReactNode {
  const field = useField(name);
  const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)/.exec(asText(field.value).trim()) ?? [];
  return (
    <Frame field={field}>
      <ClockInput
        path={field.path}
        type="time"
        label={label}
        value={hour ? `${hour.padStart(2, "0")}:${minute}` : ""}
        onChange={(text) => field.set(text || undefined)}
        error={errorOf(field, "Choose a time of day.")}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}

export function WeekdaysField(shown: Omit<Labelled, "name">): ReactNode {
  const field = useField("weekdays");
  const choose = (chosen: string[]): void => {
    const inOrder = WEEKDAY_OPTIONS.map(({ value }) => value).filter((value) => chosen.includes(value));
    field.set(inOrder.length > 0 ? inOrder : undefined);
  };
  return (
    <Frame field={field}>
      <ControlGroup {...shown} error={errorOf(field, "Choose at least one day.")}>
        <Chip.Group multiple value={asList(field.value).flatMap((day) => readWeekday(day) ?? [])} onChange={choose}>
          <Group gap={4} grow wrap="nowrap">
            {WEEKDAY_OPTIONS.map(({ value, label }) => (
              <Chip
                key={value}
                value={value}
                aria-label={label}
                radius="md"
                icon={null}
                classNames={{ label: classes.weekday }}
                disabled={field.readOnly}
              >
                {label.slice(0, 3)}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      </ControlGroup>
    </Frame>
  );
}

function DayOfMonthFields(): ReactNode {
  const { day, business_day, weekday, nth } = useScope().fields;
  const other = business_day !== undefined ? "business" : (weekday ?? nth) !== undefined ? "weekday" : undefined;
  const mode = (day === undefined && other) || "date";
  return (
    <>
      <ModeSwitch
        label="How the day is chosen"
        value={mode}
        modes={{
          date: { label: "On a date", blank: { day: 1 } },
          weekday: { label: "On a weekday", blank: { nth: 1, weekday: "mon" } },
          business: { label: "Business day", blank: { business_day: 1 } },
        }}
      />
      {mode === "date" && <SelectField name="day" label="Day of the month" options={DAY_OPTIONS} />}
      {mode === "business" && (
        <SelectField
          name="business_day"
          label="Which one"
          description="Holidays and days off do not count. Nor do Saturday and Sunday, unless you choose the weekdays off yourself."
          options={BUSINESS_DAY_OPTIONS}
          read={(value) => (asWord(value) === "last" ? -1 : undefined)}
        />
      )}
      {mode === "weekday" && (
        <Group grow align="flex-start" gap="xs">
          <SelectField
            name="nth"
            label="Which one"
            options={NTH_OPTIONS}
            read={(value) => ORDINALS.indexOf(asWord(value)) + 1 || undefined}
          />
          <SelectField name="weekday" label="Weekday" options={WEEKDAY_OPTIONS} read={readWeekday} />
        </Group>
      )}
    </>
  );
}
