import { Button, CloseButton, Group, SegmentedControl, Stack, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Json } from "../../../../src/core/json.ts";
import classes from "../fields/fields.module.css";
import { useField, useScope, Within } from "../fields/form.tsx";
import { ControlGroup, errorOf, Frame } from "../fields/frame.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { NameField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { TemplateField, TemplateInput } from "../mapping/template-field.tsx";
import { useConnectionNames } from "../workspace-names.ts";
import { asText } from "../written.ts";

const SOURCES = {
  text: { label: "Written here", blank: { text: "" } },
  url: { label: "From the web", blank: { url: "", connection: undefined } },
  calendar: { label: "Invitation", blank: { calendar: {} } },
};
const NAME_EXAMPLES = { text: "invoices.csv", url: "invoice.pdf", calendar: "invite.ics" };

export function AttachmentFields(): ReactNode {
  const { fields, update, readOnly } = useScope();
  const attachments = Array.isArray(fields.attachments) ? fields.attachments : [];
  // What a card remembers must not stay behind when the one before it goes.
  const [removals, setRemovals] = useState(0);
  const remove = (index: number): void => {
    update({ attachments: attachments.length > 1 ? attachments.toSpliced(index, 1) : undefined });
    setRemovals(removals + 1);
  };
  const renderOne = (_written: Json, index: number): ReactNode => (
    <Stack
      key={`${removals} ${index}`}
      component="fieldset"
      aria-label={`Attachment ${index + 1}`}
      gap="xs"
      miw={0}
      className={classes.card}
    >
      <Group gap={4}>
        <Text size="sm" fw={600} flex={1}>
          Attachment {index + 1}
        </Text>
        {!readOnly && <CloseButton aria-label={`Remove attachment ${index + 1}`} onClick={() => remove(index)} />}
      </Group>
      <Within path={["attachments", index]}>
        <OneAttachment />
      </Within>
    </Stack>
  );
  return (
    <Section title="Attachments" hint="None" names={["attachments"]}>
      {attachments.map(renderOne)}
      <Button
        size="xs"
        variant="default"
        mr="auto"
        leftSection={<IconPlus size={14} aria-hidden />}
        disabled={readOnly}
        onClick={() => update({ attachments: [...attachments, { name: "", text: "" }] })}
      >
        Add attachment
      </Button>
    </Section>
  );
}

function OneAttachment(): ReactNode {
  const { fields } = useScope();
  const connections = useConnectionNames("http");
  const source = (["calendar", "url"] as const).find((name) => fields[name] !== undefined) ?? "text";
  return (
    <>
      <ModeSwitch<keyof typeof SOURCES> label="Kind of attachment" modes={SOURCES} value={source} />
      <TemplateField name="name" label="File name" placeholder={NAME_EXAMPLES[source]} keepsEmpty />
      {source === "text" && (
        <TemplateField
          name="text"
          label="Content"
          description="Picked fields are escaped for the name's ending, such as .csv."
          rows={4}
          keepsEmpty
        />
      )}
      {source === "url" && (
        <>
          <TemplateField
            name="url"
            label="Address of the file"
            placeholder="https://example.com/invoice.pdf"
            keepsEmpty
          />
          <NameField
            name="connection"
            label="Fetch it through"
            description="An API that an admin has added. The address is then a path."
            placeholder="No connection"
            known={connections ?? []}
          />
        </>
      )}
      {source === "calendar" && (
        <Within path={["calendar"]} isKept>
          <InvitationFields />
        </Within>
      )}
    </>
  );
}

function InvitationFields(): ReactNode {
  return (
    <>
      <TemplateField
        name="uid"
        label="Id of the event"
        description="A later mail with the same id moves the event in the reader's calendar."
      />
      <TemplateField name="title" label="Title of the event" />
      <TemplateField name="starts_at" label="Starts at" single prefersTimes />
      <TemplateField name="ends_at" label="Ends at" single prefersTimes />
      <TemplateField name="location" label="Location" />
      <TemplateField name="description" label="Description of the event" rows={2} />
      <CancelledField />
    </>
  );
}

function CancelledField(): ReactNode {
  const field = useField("cancelled");
  const { value } = field;
  const isFixed = value === undefined || typeof value === "boolean";
  return (
    <Frame field={field}>
      <ControlGroup label="Cancel the event" error={errorOf(field)}>
        <SegmentedControl
          aria-label="When to cancel the event"
          size="xs"
          data={["No", "Yes", "Only if"]}
          value={isFixed ? (value ? "Yes" : "No") : "Only if"}
          onChange={(choice) => field.set({ Yes: true, "Only if": "" }[choice as string])}
          readOnly={field.readOnly}
        />
        {!isFixed && (
          <TemplateInput
            aria-label="Condition for cancelling"
            placeholder={'{{ trigger.event == "appointment.cancelled" }}'}
            value={asText(value)}
            onChange={field.set}
            readOnly={field.readOnly}
            single
          />
        )}
      </ControlGroup>
    </Frame>
  );
}
