import { Button, Select, Stack } from "@mantine/core";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { JsonObject } from "../../../../src/core/json.ts";
import type { Repeat } from "../../../../src/core/schedule/pattern-fields.ts";
import { repeatOf } from "../../../../src/core/schedule/pattern-fields.ts";
import { useDayLists } from "../../calendars/use-day-lists.ts";
import { DurationField } from "../fields/duration-field.tsx";
import { useField, useScope } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { RadioField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { ZoneSelect } from "../fields/zone-select.tsx";
import { asText } from "../written.ts";
import { CronField } from "./cron-field.tsx";
import { Occurrences } from "./occurrences.tsx";
import { OptionFields } from "./option-fields.tsx";
import { PresetFields } from "./preset-fields.tsx";
import { Surprises } from "./surprises.tsx";
import { changeRepeat, choicesOf, REPEATS, readTiming } from "./timing.ts";

export function ScheduleFields(): ReactNode {
  const { fields, update, readOnly, definition } = useScope();
  const [repeatField, zone] = [useField("repeat"), useField("timezone")];
  const [prefersCron, setPrefersCron] = useState(false);
  const repeat = repeatOf(fields);
  const showsCron = prefersCron && repeat === "custom";
  const { dayLists, isComplete } = useDayLists(definition);
  const schedule = useMemo(() => readTiming(fields, dayLists), [fields, dayLists]);
  // A visit to a kind of schedule without a time or a day does not reset them.
  const earlier = useRef<JsonObject>({});
  const change = (to: Repeat, asCron: boolean): void => {
    earlier.current = choicesOf(fields, earlier.current);
    if (to !== repeat) update(changeRepeat(fields, to, earlier.current));
    setPrefersCron(asCron);
  };
  return (
    <>
      <Frame field={repeatField}>
        <Select
          label="Repeat"
          placeholder="Choose how often"
          allowDeselect={false}
          data={Object.entries(REPEATS).map(([value, label]) => ({ value, label }))}
          value={repeat ?? null}
          onChange={(value) => change(value as Repeat, false)}
          error={errorOf(repeatField, "Choose how often.")}
          readOnly={readOnly}
        />
      </Frame>
      {repeat === "custom" && <CronField asExpression={showsCron} onType={() => setPrefersCron(true)} />}
      {repeat && repeat !== "custom" && <PresetFields repeat={repeat} />}
      <Stack gap={6}>
        <Frame field={zone}>
          <ZoneSelect
            label="Time zone"
            path={zone.path}
            value={asText(zone.value)}
            onChange={zone.set}
            error={errorOf(zone, "Choose whose clock the schedule follows.")}
            readOnly={readOnly}
          />
        </Frame>
        <Button
          size="compact-xs"
          variant="subtle"
          ml="auto"
          disabled={readOnly && repeat !== "custom"}
          onClick={() => change("custom", !showsCron)}
        >
          {showsCron ? "Choose from lists" : "Edit cron expression"}
        </Button>
      </Stack>
      <Occurrences schedule={isComplete ? schedule : undefined} isLoading={!isComplete} />
      {schedule && <Surprises schedule={schedule} />}
      <OptionFields />
      <Section title="If Belfry was down" hint="Skip what was missed" names={["missed", "grace"]}>
        <RadioField
          name="missed"
          label="Missed ticks"
          description="A tick is a moment at which the schedule is due."
          usual="skip"
          options={[
            { value: "skip", label: "Skip them", description: "Carry on with the next one." },
            { value: "latest", label: "Run the latest once", description: "One catch-up, however many were missed." },
          ]}
        />
        <DurationField
          name="grace"
          label="Still on time if late by up to"
          description="A tick this recent starts as usual, so a quick restart loses nothing."
          usual="60s"
        />
      </Section>
      <Section title="If a run is still going" hint="Skip the tick" names={["overlap"]}>
        <RadioField
          name="overlap"
          label="When the next tick is due"
          description="A run that is waiting in a delay is still going."
          usual="skip"
          options={[
            { value: "skip", label: "Skip that tick", description: "The tick log says which run was in the way." },
            { value: "allow", label: "Start another run", description: "Runs may go on side by side." },
          ]}
        />
      </Section>
    </>
  );
}
