import { Chip, Group, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { ORDINALS } from "../../../../src/core/schedule/presets.ts";
import { indexOfName, WEEKDAYS } from "../../../../src/core/time/calendar.ts";
import { MONDAY_FIRST } from "../../time/week.ts";
import { useField, useScope } from "../fields/form.tsx";
import { ControlGroup, errorOf, Frame, type Labelled } from "../fields/frame.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { SelectField, WholeNumberField } from "../fields/plain-fields.tsx";
import { asList, asText, asWord } from "../written.ts";
import classes from "./schedule.module.css";
import type { Repeat } from "./timing.ts";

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

function readWeekday(value: Json): string | undefined {
  return indexOfName(WEEKDAYS, asWord(value)) < 0 ? undefined : asWord(value).slice(0, 3);
}

export function PresetFields({ repeat }: { repeat: Exclude<Repeat, "custom"> }): ReactNode {
  if (repeat === "minute") return null;
  if (repeat === "hour") return <WholeNumberField name="minute" label="Minutes past the hour" placeholder="0" />;
  return (
    <>
      {repeat === "week" && <WeekdaysField label="Weekdays" />}
      {repeat === "month" && <DayOfMonthFields />}
      <TimeField name="at" label="Time" />
    </>
  );
}

export function TimeField({ name, label }: Labelled): ReactNode {
  const field = useField(name);
  const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)/.exec(asText(field.value).trim()) ?? [];
  return (
    <Frame field={field}>
      <TextInput
        type="time"
        label={label}
        value={hour ? `${hour.padStart(2, "0")}:${minute}` : ""}
        onChange={({ target }) => field.set(target.value || undefined)}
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
  const { day, weekday, nth } = useScope().fields;
  const mode = day === undefined && (weekday ?? nth) !== undefined ? "weekday" : "date";
  return (
    <>
      <ModeSwitch
        label="How the day is chosen"
        value={mode}
        modes={{
          date: { label: "On a date", blank: { day: 1 } },
          weekday: { label: "On a weekday", blank: { nth: 1, weekday: "mon" } },
        }}
      />
      {mode === "date" ? (
        <SelectField name="day" label="Day of the month" options={DAY_OPTIONS} />
      ) : (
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
