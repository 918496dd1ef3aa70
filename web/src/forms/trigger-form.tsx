import { Checkbox, SegmentedControl, Text } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import type { JsonObject } from "../../../src/core/json.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { EventTriggerFields, SampleField } from "./event-trigger-fields.tsx";
import { Form, useField, useScope } from "./fields/form.tsx";
import { ControlGroup, errorOf, Frame } from "./fields/frame.tsx";
import { Section } from "./fields/section.tsx";
import type { FormProps } from "./form-props.ts";
import { ScheduleFields } from "./schedule/schedule-fields.tsx";
import { SURPRISE_CODES } from "./schedule/surprises.tsx";
import { asWord } from "./written.ts";

const TRIGGER_KINDS = [
  { value: "schedule", label: "On a schedule", Fields: ScheduleTriggerFields },
  { value: "event", label: "On an event", Fields: EventTriggerFields },
  { value: "manual", label: "By hand", Fields: ManualFields },
];

export function TriggerForm(props: FormProps): ReactNode {
  const problems = props.problems.filter(({ code }) => !SURPRISE_CODES.includes(code));
  return (
    <Form {...props} problems={problems} path={["trigger"]}>
      <TriggerFields onReplace={(trigger) => props.onChange(["trigger"], trigger)} />
    </Form>
  );
}

function blankTrigger(type: string, { sample }: JsonObject): JsonObject {
  if (type === "schedule") return { type, repeat: "day", at: "09:00", timezone: viewerZone.name };
  return sample === undefined ? { type } : { type, sample };
}

function TriggerFields({ onReplace }: { onReplace(trigger: JsonObject): void }): ReactNode {
  const { fields } = useScope();
  const field = useField("type");
  const kind = TRIGGER_KINDS.find(({ value }) => value === asWord(field.value));
  // Looking at another kind and coming back loses nothing.
  const left = useRef(new Map<string, JsonObject>());
  const switchTo = (type: string): void => {
    if (kind === undefined) {
      onReplace({ ...blankTrigger(type, {}), ...fields, type });
      return;
    }
    left.current.set(kind.value, fields);
    onReplace(left.current.get(type) ?? blankTrigger(type, fields));
  };
  return (
    <>
      <Frame field={field}>
        <ControlGroup label="Start" error={errorOf(field)}>
          <SegmentedControl
            aria-label="Kind of trigger"
            fullWidth
            data={TRIGGER_KINDS.map(({ value, label }) => ({ value, label }))}
            value={kind?.value ?? ""}
            onChange={switchTo}
            readOnly={field.readOnly}
          />
        </ControlGroup>
      </Frame>
      {kind && <kind.Fields />}
    </>
  );
}

function ScheduleTriggerFields(): ReactNode {
  const { update } = useScope();
  const keyed = useField("keyed");
  return (
    <>
      <ScheduleFields />
      <Section title="A schedule for each key" hint="One for all" names={["keyed", "sample"]}>
        <Frame field={keyed}>
          <Checkbox
            label="Each key has its own schedule"
            description="Your application sets one for each recipient, say. The choices above are then only defaults, and start nothing by themselves."
            checked={keyed.value === true}
            onChange={({ target }) =>
              update(target.checked ? { keyed: true } : { keyed: undefined, sample: undefined })
            }
            error={errorOf(keyed)}
            disabled={keyed.readOnly}
          />
        </Frame>
        {keyed.value === true && <SampleField />}
      </Section>
    </>
  );
}

function ManualFields(): ReactNode {
  return (
    <>
      <Text size="sm" c="dimmed">
        A run starts only when someone asks for one: here, on the command line or through the API.
      </Text>
      <SampleField />
    </>
  );
}
