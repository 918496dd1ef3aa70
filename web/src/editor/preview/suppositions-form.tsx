import { Button, CloseButton, Fieldset, Group, Select, SimpleGrid, Stack, Textarea, TextInput } from "@mantine/core";
import { IconChevronDown, IconChevronRight, IconPlus } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import { checkAutomation } from "../../../../src/core/automation/check.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import { formatPath, type Path, type Problem } from "../../../../src/core/problem.ts";
import { formatTime } from "../../../../src/core/time/format.ts";
import { asList, asText, valueAt } from "../../forms/written.ts";
import { indexById, stepsOf, typeOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import { type SupposedEvent, type Suppositions, sampleOf, variablesIn } from "./suppose.ts";
import type { Previewing } from "./use-preview.ts";

const CODE = {
  size: "xs",
  autosize: true,
  maxRows: 10,
  spellCheck: false,
  styles: { input: { fontFamily: "var(--mantine-font-family-monospace)" } },
} as const;

interface PartProps {
  definition: JsonObject;
  supposed: Suppositions;
  change(changes: Partial<Suppositions>): void;
  errorAt(...path: Path): string | undefined;
}

export function SuppositionsForm({ preview, problems }: { preview: Previewing; problems: Problem[] }): ReactNode {
  const { definition } = useEditing();
  const { supposed, setSupposed, zone, outcome, workspaceVars } = preview;
  const [isAskedFor, setAskedFor] = useState(false);
  // A half-typed time reads as blank, and must not jump back to the default meanwhile.
  const [typedAt, setTypedAt] = useState<string>();
  const isOpen = isAskedFor || problems.some(({ path }) => path !== "at" && path !== "key");
  const change: PartProps["change"] = (changes) => setSupposed({ ...supposed, ...changes });
  const errorAt: PartProps["errorAt"] = (...path) =>
    problems.find((problem) => `${problem.path}.`.startsWith(`${formatPath(path)}.`))?.message;
  const part = { definition, supposed, change, errorAt };
  const sample = sampleOf(definition);
  const start = outcome?.run && formatTime(Date.parse(outcome.run.accepted_at), zone, "yyyy-MM-ddTHH:mm");

  return (
    <Stack gap="xs">
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <TextInput
          size="xs"
          flex={3}
          type="datetime-local"
          label={`Start time (${zone.name})`}
          value={typedAt ?? (supposed.at || start || "")}
          error={errorAt("at")}
          onChange={({ target }) => {
            setTypedAt(target.value);
            change({ at: target.value });
          }}
          onBlur={() => setTypedAt(undefined)}
        />
        <TextInput
          size="xs"
          flex={2}
          label="Key"
          placeholder={outcome?.run?.key ?? "None"}
          value={supposed.key}
          error={errorAt("key")}
          onChange={({ target }) => change({ key: target.value })}
        />
      </Group>
      <Button
        variant="subtle"
        size="compact-xs"
        style={{ alignSelf: "flex-start" }}
        leftSection={isOpen ? <IconChevronDown size={14} /> : <IconChevronRight size={14} />}
        aria-expanded={isOpen}
        onClick={() => setAskedFor(!isOpen)}
      >
        Sample data, results and events
      </Button>
      {isOpen && (
        <Stack gap="sm" onFocus={() => setAskedFor(true)}>
          <Textarea
            {...CODE}
            minRows={2}
            label="Sample data"
            description="JSON or YAML. If this is blank, the trigger's own sample is used."
            placeholder={JSON.stringify(sample ?? {})}
            value={supposed.data}
            error={errorAt("data")}
            onChange={({ target }) => change({ data: target.value })}
          />
          <Variables {...part} usual={workspaceVars} />
          <Results {...part} />
          <Events {...part} />
        </Stack>
      )}
    </Stack>
  );
}

function Variables({ definition, supposed: { vars }, change, usual }: PartProps & { usual: JsonObject }): ReactNode {
  const names = useMemo(() => variablesIn(definition), [definition]);
  return names.map((name) => (
    <TextInput
      key={name}
      size="xs"
      label={`vars.${name}`}
      placeholder={asText(valueAt(usual, [name])) || "Not set in this workspace"}
      value={asText(valueAt(vars, [name]))}
      onChange={({ target: { value } }) => change({ vars: value ? { ...vars, [name]: value } : without(vars, name) })}
    />
  ));
}

function Results({ definition, supposed: { results }, change, errorAt }: PartProps): ReactNode {
  const actions = useMemo(() => {
    const steps = checkAutomation(definition, Date.now()).automation?.steps.values() ?? [];
    return [...steps].filter(({ action }) => action).map(({ id }) => id);
  }, [definition]);
  const unsupposed = actions.filter((id) => !Object.hasOwn(results, id));
  const add = (id: string): void => {
    const steps = stepsOf(definition);
    const isRequest = typeOf(steps[indexById(steps).get(id) as number]) === "http";
    change({ results: { ...results, [id]: isRequest ? "status: 200\nbody: {}" : "message_id: sample" } });
  };
  return (
    <>
      {Object.entries(results).map(([id, text]) => (
        <Textarea
          {...CODE}
          key={id}
          label={`Result of ${id}`}
          value={text}
          error={errorAt("results", id)}
          rightSection={
            <CloseButton
              size="sm"
              aria-label={`Remove the result of ${id}`}
              onClick={() => change({ results: without(results, id) })}
            />
          }
          onChange={({ target }) => change({ results: { ...results, [id]: target.value } })}
        />
      ))}
      {unsupposed.length > 0 && (
        <Select
          size="xs"
          label="Suppose the result of an action"
          placeholder="Otherwise every action succeeds"
          data={unsupposed}
          value={null}
          limit={100}
          searchable
          onChange={(id) => id && add(id)}
        />
      )}
    </>
  );
}

function Events({ definition, supposed: { events }, change, errorAt }: PartProps): ReactNode {
  const awaited = stepsOf(definition).find((step) => typeOf(step) === "wait");
  const type = asText(asList(valueAt(awaited, ["event"]))[0]);
  const row = (event: SupposedEvent, index: number): ReactNode => {
    const field = (name: keyof SupposedEvent, asked: string = name): object => ({
      size: "xs",
      value: event[name],
      error: errorAt("events", index, asked),
      onChange: ({ target }: { target: { value: string } }) =>
        change({ events: events.with(index, { ...event, [name]: target.value }) }),
    });
    return (
      <Fieldset
        key={index}
        legend={`Event ${index + 1}`}
        p="xs"
        pt={4}
        m={0}
        styles={{ legend: { fontSize: "var(--mantine-font-size-xs)", fontWeight: 600 } }}
      >
        <SimpleGrid cols={2} spacing="xs" verticalSpacing={6}>
          <TextInput label="Type" {...field("type")} />
          <TextInput label="Time after the start" {...field("after", "at")} />
          <TextInput label="Event key" placeholder="The run's" {...field("key")} />
          <Textarea {...CODE} label="Event data" placeholder="{}" {...field("data")} />
        </SimpleGrid>
        <Button
          variant="subtle"
          color="gray"
          size="compact-xs"
          mt={6}
          onClick={() => change({ events: events.toSpliced(index, 1) })}
        >
          Remove this event
        </Button>
      </Fieldset>
    );
  };
  return (
    <>
      {events.map(row)}
      <Button
        variant="default"
        size="xs"
        style={{ alignSelf: "flex-start" }}
        leftSection={<IconPlus size={14} />}
        onClick={() => change({ events: [...events, { type, after: "1h", key: "", data: "" }] })}
      >
        Suppose an event
      </Button>
    </>
  );
}

function without(texts: Record<string, string>, name: string): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).filter(([each]) => each !== name));
}
