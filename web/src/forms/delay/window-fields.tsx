import { Button, Group, Stack, Switch } from "@mantine/core";
import { type ReactNode, useRef, useState } from "react";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { ExceptFields } from "../days/except-fields.tsx";
import { useField, useScope, Within } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { RadioField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { ZoneSelect } from "../fields/zone-select.tsx";
import { OrMapped } from "../mapping/or-mapped.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import { TimeField, WeekdaysField } from "../schedule/preset-fields.tsx";
import { asText, asWord, isMapped } from "../written.ts";

const MAPPED_TIME = { description: 'A field that holds a time such as "09:00".' };

function officeHours(): JsonObject {
  return { timezone: viewerZone.name, from: "09:00", to: "17:00" };
}

/** `isAll` if the window is all that the delay waits for. */
export function WindowFields({ isAll }: { isAll: boolean }): ReactNode {
  const { fields, update, readOnly } = useScope();
  // Switching it off and on again loses nothing.
  const left = useRef<Json>(undefined);
  const isOn = fields.window !== undefined;
  const toggle = (): void => {
    if (isOn) left.current = fields.window;
    update({ window: isOn ? undefined : (left.current ?? officeHours()) });
  };
  return (
    <>
      {!isAll && (
        <Switch
          label="Go on only within set hours"
          description={
            asWord(fields.type) === "collect"
              ? "Ends on a certain weekday or at a certain hour, as for a weekly digest."
              : "Keeps messages out of the night, the weekend or a holiday."
          }
          checked={isOn}
          onChange={toggle}
          disabled={readOnly}
        />
      )}
      {isOn && (
        <Within path={["window"]} isKept>
          <Group grow align="flex-start" gap="xs">
            <OrMapped name="from" label="Opens at" what="opening" {...MAPPED_TIME}>
              <TimeField name="from" label="Opens at" />
            </OrMapped>
            <OrMapped name="to" label="Closes at" what="closing" {...MAPPED_TIME}>
              <TimeField name="to" label="Closes at" />
            </OrMapped>
          </Group>
          <WindowZoneField />
          <OrMapped
            name="weekdays"
            label="Opens on"
            what="weekday"
            description='A field that holds a day such as "mon", or a list of days.'
          >
            <WeekdaysField label="Opens on" description="With none chosen, on every day." />
          </OrMapped>
          <RadioField
            name="move"
            label="A time outside these hours moves"
            usual="later"
            options={[
              { value: "later", label: "Later", description: "To the next opening." },
              { value: "earlier", label: "Earlier", description: "To the last open minute before it." },
            ]}
          />
          <Section title="Holidays and days off" hint="None" names={["except"]}>
            <Within path={["except"]}>
              <ExceptFields />
            </Within>
          </Section>
        </Within>
      )}
    </>
  );
}

function WindowZoneField(): ReactNode {
  const { fields, update, readOnly } = useScope();
  const [prefersMapped, setPrefersMapped] = useState(false);
  const showsMapped = prefersMapped || isMapped(fields.timezone);
  const toggle = (): void => {
    update({ timezone: showsMapped ? viewerZone.name : undefined });
    setPrefersMapped(!showsMapped);
  };
  return (
    <Stack gap={4}>
      {showsMapped ? (
        <div onFocusCapture={() => setPrefersMapped(true)}>
          <TemplateField
            name="timezone"
            label="Zone of these hours"
            description='A field that holds a name such as "Europe/Berlin", for the recipient’s own clock.'
            placeholder="Pick a field"
            whenEmpty="Pick the field that holds the zone."
            single
          />
        </div>
      ) : (
        <FixedZoneField />
      )}
      {!readOnly && (
        <Button size="compact-xs" variant="subtle" ml="auto" onClick={toggle}>
          {showsMapped ? "Use a fixed zone" : "Use a field as the zone"}
        </Button>
      )}
    </Stack>
  );
}

function FixedZoneField(): ReactNode {
  const field = useField("timezone");
  return (
    <Frame field={field}>
      <ZoneSelect
        path={field.path}
        label="Zone of these hours"
        value={asText(field.value)}
        onChange={field.set}
        error={errorOf(field, "Choose whose clock counts.")}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}
