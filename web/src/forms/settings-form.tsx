import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CancelOnField } from "./cancel-on-field.tsx";
import { DurationField } from "./fields/duration-field.tsx";
import { Form, Within } from "./fields/form.tsx";
import { NamedValuesField } from "./fields/named-values.tsx";
import { RadioField, TextField, WholeNumberField } from "./fields/plain-fields.tsx";
import { Section } from "./fields/section.tsx";
import type { FormProps } from "./form-props.ts";
import { Offering } from "./mapping/field-picker.tsx";
import { offersForResult, offersForSubject } from "./mapping/offers.ts";
import { TemplateField } from "./mapping/template-field.tsx";
import { TimeBudget, TimeLimitField } from "./time-budget.tsx";
import { useVariableOffers } from "./workspace-names.ts";

const OVERLAP_OPTIONS = [
  { value: "allow", label: "Run both", description: "They go on side by side." },
  { value: "skip", label: "Skip the new one", description: "The run that is going stays alone." },
  { value: "queue", label: "Queue the new one", description: "It starts when those before it have ended." },
  { value: "replace", label: "Replace the old one", description: "The run that is going is cancelled." },
];

export function SettingsForm(props: FormProps): ReactNode {
  const variables = useVariableOffers();
  return (
    <Form {...props} path={[]} leaves={[["trigger"], ["steps"]]}>
      <TextField name="title" label="Title" placeholder="Shown in place of the name" />
      <TextField name="description" label="Description" rows={2} placeholder="What it is for" />
      <Within path={["settings"]}>
        <TimeLimitField description="A run that has not ended by then expires, wherever it is. At most 366 days." />
        <TimeBudget />
        <Section title="Two runs about one thing" hint="Run both" names={["overlap"]}>
          <RadioField
            name="overlap"
            label="If a run with the same key is still going"
            description="The key says what a run is about, such as one booking. Scheduled runs all share one."
            usual="allow"
            options={OVERLAP_OPTIONS}
          />
        </Section>
        <Section title="Whom a run is about" hint="As what starts it" names={["subject"]}>
          <Offering first={() => offersForSubject(props.definition)} last={variables}>
            <TemplateField
              name="subject"
              label="Subject"
              description="Such as a customer's id. All that is about one subject can be shown together, and erased."
              placeholder="The subject of what starts the run"
            />
          </Offering>
        </Section>
        <Section title="Cancel on an event" hint="Never" names={["cancel_on"]}>
          <CancelOnField />
        </Section>
        <Section title="Pace" hint="No limits" names={["concurrency", "rate"]}>
          <Text size="xs" c="dimmed">
            Spares the systems that you call. An action is a request, a mail or a text message, of any run.
          </Text>
          <WholeNumberField name="concurrency" label="Most actions at once" placeholder="No limit" />
          <Within path={["rate"]}>
            <Group gap="xs" align="flex-start" wrap="nowrap">
              <WholeNumberField name="limit" label="Most actions" placeholder="No limit" />
              <DurationField name="per" label="Within any" usual="m" />
            </Group>
          </Within>
        </Section>
        <Section title="Alert when overdue" hint="Off" names={["expect_success_every"]}>
          <DurationField
            name="expect_success_every"
            label="Expect a successful run every"
            description="If none succeeds for this long, Belfry sends the event belfry.automation.overdue, which can start an alert."
          />
        </Section>
      </Within>
      <Section title="Result" hint="None" names={["result"]}>
        <Offering first={() => offersForResult(props.definition)} last={variables}>
          <NamedValuesField
            name="result"
            label="Result"
            description="Worked out when a run succeeds. It shows on the run, and an automation that calls this one can read it."
            noun="value"
          />
        </Offering>
      </Section>
    </Form>
  );
}
