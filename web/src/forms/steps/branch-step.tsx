import { ActionIcon, Button, CloseButton, Group, Stack, Text } from "@mantine/core";
import { IconArrowsSplit, IconArrowUp, IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { END } from "../../../../src/core/steps/step.ts";
import classes from "../fields/fields.module.css";
import { useField, useScope, Within } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { SearchSelect } from "../fields/search-select.tsx";
import { ConditionField } from "../mapping/condition-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { branchSummary } from "../summaries.ts";
import { asList, asObject, asText } from "../written.ts";

export const kind: StepKind = {
  type: "branch",
  label: "Branch",
  description: "Take one of several paths, by conditions",
  icon: IconArrowsSplit,
  color: "grape",
  blank: () => ({ cases: [{ when: "", next: "end" }] }),
  summary: branchSummary,
  Fields: BranchFields,
};

function BranchFields(): ReactNode {
  const { definition, fields, update, readOnly } = useScope();
  const cases = asList(fields.cases);
  const ids = asList(definition.steps).map((step) => asText(asObject(step).id));
  const targets = [...new Set(ids)].filter((id) => id !== "" && id !== END && id !== fields.id);
  // What is half typed in a case must not stay behind when the cases change places.
  const [arrangement, setArrangement] = useState(0);
  const rearrange = (changed: Json[]): void => {
    update({ cases: changed });
    setArrangement(arrangement + 1);
  };
  const renderCase = (written: Json, index: number): ReactNode => (
    <Stack key={index} component="fieldset" aria-label={`Case ${index + 1}`} gap="xs" className={classes.card}>
      <Group gap={4}>
        <Text size="sm" fw={600} flex={1}>
          Case {index + 1}
        </Text>
        {index > 0 && !readOnly && (
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Try case ${index + 1} earlier`}
            onClick={() => rearrange(cases.toSpliced(index - 1, 2, written, cases[index - 1] as Json))}
          >
            <IconArrowUp size={16} aria-hidden />
          </ActionIcon>
        )}
        {cases.length > 1 && !readOnly && (
          <CloseButton aria-label={`Remove case ${index + 1}`} onClick={() => rearrange(cases.toSpliced(index, 1))} />
        )}
      </Group>
      <Within key={arrangement} path={["cases", index]}>
        <ConditionField name="when" label="If" />
        <TargetField targets={targets} />
      </Within>
    </Stack>
  );
  return (
    <>
      <Text size="xs" c="dimmed">
        A run takes the first case that holds. If none does, it takes the path “Otherwise”.
      </Text>
      {Array.isArray(fields.cases) && cases.map(renderCase)}
      <Button
        size="xs"
        variant="default"
        mr="auto"
        leftSection={<IconPlus size={14} aria-hidden />}
        disabled={readOnly}
        onClick={() => update({ cases: [...cases, { when: "", next: END }] })}
      >
        Add case
      </Button>
    </>
  );
}

function TargetField({ targets }: { targets: string[] }): ReactNode {
  const field = useField("next");
  return (
    <Frame field={field}>
      <SearchSelect
        path={field.path}
        label="Then go to"
        placeholder="Choose a step"
        choices={[{ value: END, label: "End the run" }, ...targets.map((id) => ({ value: id, label: id }))]}
        value={asText(field.value) || null}
        onChange={field.set}
        error={errorOf(field, "Choose a step.")}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}
