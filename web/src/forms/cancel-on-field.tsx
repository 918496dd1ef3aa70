import { Button, CloseButton, Group, Stack, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { isObject, type Json } from "../../../src/core/json.ts";
import { EventTypesField } from "./fields/event-types-field.tsx";
import classes from "./fields/fields.module.css";
import { useScope, Within } from "./fields/form.tsx";
import { ConditionField } from "./mapping/condition-field.tsx";
import { Offering } from "./mapping/field-picker.tsx";
import { offersForEvent, offersForTrigger } from "./mapping/offers.ts";
import { useVariableOffers } from "./workspace-names.ts";
import { asList, asObject } from "./written.ts";

/** The setting lists plain types, or rules with a condition, or both. */
export function CancelOnField(): ReactNode {
  const { definition, fields, update, readOnly } = useScope();
  const variables = useVariableOffers();
  const entries = asList(fields.cancel_on);
  const write = (rules: Json[]): void => update({ cancel_on: rules.length > 0 ? rules : undefined });
  const addRule = (
    <Button
      size="xs"
      variant="default"
      mr="auto"
      leftSection={<IconPlus size={14} aria-hidden />}
      disabled={readOnly}
      onClick={() => write([...entries, {}])}
    >
      Add an event with a condition
    </Button>
  );
  const description = "An event of one of these types cancels the active runs that have its key.";
  if (!entries.some((entry) => typeof entry === "object")) {
    return (
      <>
        <EventTypesField name="cancel_on" label="Cancelling events" description={description} />
        {addRule}
      </>
    );
  }
  const renderEntry = (entry: Json, index: number): ReactNode => (
    <Stack key={index} component="fieldset" aria-label={`Rule ${index + 1}`} gap="xs" className={classes.card}>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" fw={600}>
          Rule {index + 1}
        </Text>
        <CloseButton
          aria-label={`Remove rule ${index + 1}`}
          disabled={readOnly}
          onClick={() => write(entries.toSpliced(index, 1))}
        />
      </Group>
      <Within
        path={Array.isArray(fields.cancel_on) ? ["cancel_on", index] : ["cancel_on"]}
        standsFor={isObject(entry) ? undefined : { event: entry }}
      >
        <EventTypesField label="Event types" />
        <ConditionField name="where" label="Cancel only if" />
      </Within>
    </Stack>
  );
  return (
    <Offering first={() => [...offersForEvent({}), ...offersForTrigger(asObject(definition.trigger))]} last={variables}>
      <Text size="xs" c="dimmed">
        {description}
      </Text>
      {entries.map(renderEntry)}
      {addRule}
    </Offering>
  );
}
