import { Button, Checkbox, Group, Input, NativeSelect, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatPath } from "../../../../src/core/problem.ts";
import { CALENDAR_UNITS, type CalendarUnit } from "../../../../src/core/time/calendar-span.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { useField, useScope } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { usePending } from "../fields/pending.ts";
import { useTypedField } from "../fields/use-typed.ts";
import { ZoneSelect } from "../fields/zone-select.tsx";
import { TemplateField, TemplateInput } from "../mapping/template-field.tsx";
import { asObject, asText, isMapped } from "../written.ts";
import { OffsetField } from "./offset-field.tsx";
import { asElapsed, readSameTime, type SameTime, sameTimeFor, writeSameTime } from "./same-time.ts";

const TIME = {
  label: "Time",
  description:
    "From the trigger or an earlier step. It must say its time zone, as the +02:00 in 2027-03-28T09:00+02:00 does.",
  placeholder: "Pick a field",
  single: true,
  prefersTimes: true,
};

/** The time in a field, and an offset from it in elapsed time or by the calendar. */
export function MappedTimeFields(): ReactNode {
  const { fields, definition, path, update, readOnly } = useScope();
  const pending = usePending<SameTime>(formatPath([...path, "until"]));
  const sameTime = readSameTime(fields);
  const likelyZones = [asObject(fields.window).timezone, asObject(definition.trigger).timezone, viewerZone.name];
  const until = likelyZones.map((zone) => sameTimeFor(fields, asText(zone))).find(Boolean);
  const isOffered = sameTime !== undefined || until !== undefined;
  const toggle = (): void => {
    pending.release();
    update(sameTime ? asElapsed(pending.typed ?? sameTime) : { until, offset: undefined });
  };
  return (
    <>
      {sameTime ? (
        <SameTimeFields />
      ) : (
        <>
          <TemplateField name="until" {...TIME} whenEmpty="Pick the field that holds the time." keepsEmpty />
          <OffsetField />
        </>
      )}
      <Checkbox
        label="At the same local time"
        description={
          isOffered
            ? "A day before 10:00 is 10:00, also when the clocks change."
            : "For a time with an offset of whole days or weeks."
        }
        checked={sameTime !== undefined}
        onChange={toggle}
        disabled={readOnly || !isOffered}
      />
    </>
  );
}

function SameTimeFields(): ReactNode {
  const field = useField("until");
  const { readOnly } = field;
  const [typed, setTyped, refusal] = useTypedField(
    field,
    (until) => readSameTime({ until }) as SameTime,
    writeSameTime,
  );
  const error = refusal ?? errorOf(field);
  const change = (changes: Partial<SameTime>): void => setTyped({ ...typed, ...changes });
  return (
    <Frame field={field}>
      <TemplateInput {...TIME} value={typed.time} onChange={(time) => change({ time })} readOnly={readOnly} />
      <Group gap="xs" wrap="nowrap" align="flex-end" my="xs">
        <TextInput
          label="Offset"
          inputMode="numeric"
          flex={1}
          miw={56}
          value={typed.amount}
          onChange={({ target }) => change({ amount: target.value })}
          readOnly={readOnly}
        />
        <NativeSelect
          aria-label="Unit of “Offset”"
          data={CALENDAR_UNITS.map((unit) => ({ value: unit, label: `${unit}s` }))}
          value={typed.unit}
          onChange={({ target }) => change({ unit: target.value as CalendarUnit })}
          disabled={readOnly}
        />
        <NativeSelect
          aria-label="Before or after"
          data={["before", "after"]}
          value={typed.isBefore ? "before" : "after"}
          onChange={({ target }) => change({ isBefore: target.value === "before" })}
          disabled={readOnly}
        />
      </Group>
      <ZoneInput path={field.path} value={typed.zone} onChange={(zone) => change({ zone })} />
      {error && <Input.Error role="alert">{error}</Input.Error>}
    </Frame>
  );
}

function ZoneInput({ path, ...input }: { path: string; value: string; onChange(zone: string): void }): ReactNode {
  const { readOnly } = useScope();
  const [prefersMapped, setPrefersMapped] = useState(false);
  const showsMapped = prefersMapped || input.value === "" || isMapped(input.value);
  const toggle = (): void => {
    input.onChange(showsMapped ? viewerZone.name : "");
    setPrefersMapped(!showsMapped);
  };
  const shown = { ...input, label: "Zone of that local time", readOnly };
  return (
    <>
      {showsMapped ? (
        <div onFocusCapture={() => setPrefersMapped(true)}>
          <TemplateInput {...shown} placeholder="Pick a field" single />
        </div>
      ) : (
        <ZoneSelect {...shown} path={path} />
      )}
      {!readOnly && (
        <Button size="compact-xs" variant="subtle" ml="auto" onClick={toggle}>
          {showsMapped ? "Choose that zone by name" : "Take that zone from a field"}
        </Button>
      )}
    </>
  );
}
