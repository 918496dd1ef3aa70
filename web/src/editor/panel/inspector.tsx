import { Divider, Select, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { FormProps } from "../../forms/form-props.ts";
import { SettingsForm } from "../../forms/settings-form.tsx";
import { StepForm } from "../../forms/step-form.tsx";
import { findStepKind, STEP_KINDS } from "../../forms/step-kinds.ts";
import { TriggerForm } from "../../forms/trigger-form.tsx";
import { valueAt } from "../../forms/written.ts";
import { useEditing } from "../editor-context.ts";
import { describePart } from "../parts.tsx";
import { TestButton } from "../step-test/test-button.tsx";
import { PathControls } from "./path-controls.tsx";
import { SidePanel } from "./side-panel.tsx";
import { StepActions } from "./step-actions.tsx";
import { StepId } from "./step-id.tsx";

/** The form of whatever is selected. */
export function Inspector(): ReactNode {
  const { definition, selection, problems, readOnly, commands } = useEditing();
  const part = describePart(definition, selection);
  const form: FormProps = { definition, problems, readOnly, onChange: commands.setField };
  const isStep = typeof selection === "number";
  const actions = isStep && !readOnly && <StepActions index={selection} />;
  return (
    <SidePanel look={part} title={part.name} subtitle={part.kind} action={actions}>
      <Stack gap="lg" data-part="fields">
        {selection === "settings" && <SettingsForm {...form} />}
        {selection === "trigger" && <TriggerForm {...form} />}
        {isStep && <StepFields {...form} index={selection} />}
        {isStep && <TestButton index={selection} />}
        {selection !== "settings" && <Divider />}
        {selection !== "settings" && <PathControls from={selection} />}
        {isStep && <Divider />}
        {isStep && <StepId index={selection} />}
      </Stack>
    </SidePanel>
  );
}

function StepFields({ index, ...form }: FormProps & { index: number }): ReactNode {
  const { definition, problems, readOnly, onChange } = form;
  const { results } = useEditing().supposed;
  const path = ["steps", index, "type"];
  if (findStepKind(valueAt(definition, path))) return <StepForm {...form} index={index} results={results} />;
  const places = [`steps[${index}]`, `steps[${index}].type`];
  return (
    <Select
      label="Type"
      placeholder="Choose what this step does"
      data={STEP_KINDS.map(({ type, label }) => ({ value: type, label }))}
      error={problems.find((problem) => places.includes(problem.path))?.message}
      readOnly={readOnly}
      onChange={(type) => onChange(path, type ?? undefined)}
    />
  );
}
