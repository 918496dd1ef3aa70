import type { ReactNode } from "react";
import { findZone } from "../../../../src/core/time/zone.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { ExceptFields } from "../days/except-fields.tsx";
import { InstantField } from "../days/instant-field.tsx";
import { DurationField } from "../fields/duration-field.tsx";
import { useScope, Within } from "../fields/form.tsx";
import { RadioField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { attempt } from "../written.ts";

export function OptionFields(): ReactNode {
  const { timezone } = useScope().fields;
  const zone = attempt(() => findZone(timezone)) ?? viewerZone;
  const onClock = `On the clock of ${zone.name.replaceAll("_", " ")}. An occurrence at this very time counts.`;
  return (
    <>
      <Section title="Holidays and days off" hint="None" names={["except"]}>
        <Within path={["except"]}>
          <ExceptFields />
          <RadioField
            name="then"
            label="An occurrence on such a day"
            usual="skip"
            options={[
              { value: "skip", label: "Is left out" },
              {
                value: "postpone",
                label: "Is postponed",
                description: "To the same time on the next day that is left.",
              },
            ]}
          />
        </Within>
      </Section>
      <Section title="When the clocks change" hint="Follow the clock" names={["dst"]}>
        <Within path={["dst"]}>
          <RadioField
            name="skipped"
            label="A time that is skipped"
            usual="skip"
            options={[
              { value: "skip", label: "Has no run that day" },
              { value: "shift", label: "Runs when the gap ends", description: "02:30 becomes 03:00." },
            ]}
          />
          <RadioField
            name="repeated"
            label="A time that happens twice"
            usual="twice"
            options={[
              { value: "twice", label: "Runs both times" },
              { value: "once", label: "Runs the first time only" },
            ]}
          />
        </Within>
      </Section>
      <Section title="Start and end" hint="From publishing, without end" names={["starts_at", "ends_at"]}>
        <InstantField name="starts_at" label="Not before" description={onClock} zone={zone} />
        <InstantField name="ends_at" label="Not after" description={onClock} zone={zone} />
      </Section>
      <Section title="Spread the load" hint="Start on the dot" names={["jitter"]}>
        <DurationField
          name="jitter"
          label="Start later by up to"
          description="Each automation gets a delay of its own, which stays the same and never passes the next occurrence."
        />
      </Section>
    </>
  );
}
