import { ActionIcon, Box, Button, Group, Stack, Title, Tooltip } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { memo, type ReactNode } from "react";
import type { JsonObject } from "../../../../src/core/json.ts";
import { formatPath } from "../../../../src/core/problem.ts";
import { isPending } from "../../forms/fields/pending.ts";
import { SearchSelect } from "../../forms/fields/search-select.tsx";
import { type NamedOutlet, outletsOf } from "../draft/outlets.ts";
import { indexById, isNext, NEXT, nameOf, type Origin, stepsOf, targetOf } from "../draft/paths.ts";
import { type Editing, useEditing } from "../editor-context.ts";

const UNSET = "unset";
const MISSING = "missing";

export function PathControls({ from }: { from: Origin }): ReactNode {
  const { definition, readOnly, offerSteps } = useEditing();
  const outlets = from === "trigger" ? [{ field: NEXT, label: "First step" }] : outletsOf(stepsOf(definition)[from]);
  // Where a branch's cases lead is chosen in its form.
  const cases = readOnly ? [] : outlets.filter(({ field }) => field.length > 1);
  return (
    <Stack gap="sm" data-part="paths">
      <Title order={3} fz="sm">
        Where the run goes
      </Title>
      {outlets.map(
        (outlet) => outlet.field.length === 1 && <PathControl key={outlet.field.join()} from={from} {...outlet} />,
      )}
      {cases.map(({ field }, index) => (
        <Button
          key={field.join()}
          variant="default"
          size="xs"
          mr="auto"
          leftSection={<IconPlus size={14} />}
          onClick={() => offerSteps({ from, field })}
        >
          Add a step on the path of case {index + 1}
        </Button>
      ))}
    </Stack>
  );
}

function PathControl({ from, field, label, unset = "Not set" }: NamedOutlet & { from: Origin }): ReactNode {
  const { definition, problems, readOnly, commands, offerSteps } = useEditing();
  const target = targetOf(definition, { from, field });
  const path = from === "trigger" ? "steps" : formatPath(["steps", from, ...field]);
  return (
    <div data-field={path}>
      <PathSelect
        {...{ from, path, label, unset, readOnly, commands, offerSteps }}
        name={String(field[0])}
        stepLabels={JSON.stringify(labelsOf(definition))}
        value={typeof target === "object" ? MISSING : String(target ?? UNSET)}
        missing={typeof target === "object" ? target.unknown : undefined}
        error={problems.find((problem) => problem.path === path && !isPending(problem))?.message}
      />
    </div>
  );
}

function labelsOf(definition: JsonObject): string[] {
  const indexes = indexById(stepsOf(definition));
  return stepsOf(definition).map((step, index) => {
    const name = nameOf(step, index);
    const isTwin = (indexes.get(name) ?? index) !== index;
    return isTwin ? `${name} (step ${index + 1})` : name;
  });
}

interface PathSelectProps extends Pick<Editing, "readOnly" | "commands" | "offerSteps"> {
  from: Origin;
  /** Of the path's field. */
  path: string;
  name: string;
  label: string;
  unset: string;
  /** A list, as JSON. */
  stepLabels: string;
  value: string;
  /** The id that the path names, if no step has it. */
  missing: string | undefined;
  error: string | undefined;
}

/** Its props stay equal while the step's other fields are typed in, so hundreds of options are not built at every key. */
const PathSelect = memo(function PathSelect(props: PathSelectProps): ReactNode {
  const { from, path, name, label, unset, stepLabels, value, missing, error, readOnly, commands, offerSteps } = props;
  const field = [name];
  const outlet = { from, field };
  const steps = (JSON.parse(stepLabels) as string[]).map((label, index) => ({ value: String(index), label }));
  const options = [
    ...(isNext(field) ? [] : [{ value: UNSET, label: unset }]),
    ...(from === "trigger" ? [] : [{ value: "end", label: "End the run" }]),
    ...(missing === undefined ? [] : [{ value: MISSING, label: missing, disabled: true }]),
    ...steps.filter((_, index) => index !== from || String(index) === value),
  ];
  const choose = (chosen: string): void => {
    if (chosen === UNSET) commands.setField(["steps", from, name], undefined);
    else commands.route(outlet, chosen === "end" ? chosen : Number(chosen));
  };
  const hint = `Add a step on the path “${label}”`;

  const withButton = (input: ReactNode): ReactNode => (
    <Group gap={6} align="flex-start" wrap="nowrap">
      <Box flex={1}>{input}</Box>
      <Tooltip label={hint}>
        <ActionIcon variant="default" size="input-sm" aria-label={hint} onClick={() => offerSteps(outlet)}>
          <IconPlus size={16} />
        </ActionIcon>
      </Tooltip>
    </Group>
  );

  return (
    <SearchSelect
      path={path}
      label={label}
      choices={options}
      value={value}
      error={error}
      placeholder="No step yet"
      nothingFoundMessage="No such step"
      openOnFocus={false}
      readOnly={readOnly}
      inputContainer={readOnly ? undefined : withButton}
      onChange={choose}
    />
  );
});
