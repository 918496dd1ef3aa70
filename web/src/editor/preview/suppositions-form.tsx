import { Button, CloseButton, Fieldset, Group, Select, SimpleGrid, Stack, Textarea, TextInput } from "@mantine/core";
import { IconChevronDown, IconChevronRight, IconPlus } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import type { JsonObject } from "../../../../src/core/json.ts";
import { stringifyJson } from "../../../../src/core/json-text.ts";
import { formatPath, type Path, type Problem } from "../../../../src/core/problem.ts";
import { findStepType } from "../../../../src/core/steps/step-types.ts";
import { formatTime } from "../../../../src/core/time/format.ts";
import { asList, asObject, asText, asWord, valueAt } from "../../forms/written.ts";
import { idOf, stepsOf, typeOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import { LinkChoice } from "./link-choice.tsx";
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
  called: JsonObject[];
  supposed: Suppositions;
  change(changes: Partial<Suppositions>): void;
  errorAt(...path: Path): string | undefined;
}

export function SuppositionsForm({ preview, problems }: { preview: Previewing; problems: Problem[] }): ReactNode {
  const { definition } = useEditing();
  const { supposed, setSupposed, zone, outcome, workspaceVars, called } = preview;
  const [isAskedFor, setAskedFor] = useState(false);
  // A half-typed time reads as blank, and must not jump back to the default meanwhile.
  const [typedAt, setTypedAt] = useState<string>();
  const isOpen = isAskedFor || problems.some(({ path }) => path !== "at" && path !== "key");
  const change: PartProps["change"] = (changes) => setSupposed({ ...supposed, ...changes });
  const errorAt: PartProps["errorAt"] = (...path) =>
    problems.find((problem) => `${problem.path}.`.startsWith(`${formatPath(path)}.`))?.message;
  const part = { definition, called, supposed, change, errorAt };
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
            placeholder={stringifyJson(sample ?? {})}
            value={supposed.data}
            error={errorAt("data")}
            onChange={({ target }) => change({ data: target.value })}
          />
          <Variables {...part} usual={workspaceVars} />
          <Results {...part} />
          <Events {...part} />
          {outcome?.run && (
            <LinkChoice run={outcome.run} onChoose={(event) => change({ events: [...supposed.events, event] })} />
          )}
        </Stack>
      )}
    </Stack>
  );
}

function Variables({
  definition,
  called,
  supposed: { vars },
  change,
  usual,
}: PartProps & { usual: JsonObject }): ReactNode {
  const names = useMemo(() => variablesIn([definition, ...called]), [definition, called]);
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

/** Each as it is written, by the name that its result goes by. */
function actionsIn(definition: JsonObject, prefix: string): [string, JsonObject][] {
  return stepsOf(definition).flatMap((step): [string, JsonObject][] => {
    const id = idOf(step);
    return id && findStepType(typeOf(step))?.action ? [[prefix + id, asObject(step)]] : [];
  });
}

function asksAgain(step: JsonObject | undefined): boolean {
  return step?.poll !== undefined || step?.pages !== undefined;
}

function Results({ definition, called, supposed: { results }, change, errorAt }: PartProps): ReactNode {
  const actions = useMemo(
    () => new Map([...actionsIn(definition, ""), ...called.flatMap((each) => actionsIn(each, `${each.name}.`))]),
    [definition, called],
  );
  const unsupposed = [...actions.keys()].filter((id) => !Object.hasOwn(results, id));
  const add = (id: string): void => {
    const step = actions.get(id);
    const usual = findStepType(typeOf(step))?.action?.sampleResult ?? "";
    const sample = step?.topic === undefined ? usual : "skipped: opted_out # or capped";
    const text = step?.pages === undefined ? sample : `- ${sample.replaceAll("\n", "\n  ")}`;
    change({ results: { ...results, [id]: text } });
  };
  return (
    <>
      {Object.entries(results).map(([id, text]) => (
        <Textarea
          {...CODE}
          key={id}
          label={`Result of ${id}`}
          description={asksAgain(actions.get(id)) && "A list gives one answer for each request."}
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

function Events({ definition, supposed: { events, lateBy = "" }, change, errorAt }: PartProps): ReactNode {
  const awaited = stepsOf(definition).find((step) => ["wait", "collect"].includes(typeOf(step)));
  const type = asText(asList(valueAt(awaited, ["event"]))[0]);
  const isOnEvent = asWord(valueAt(definition, ["trigger", "type"])) === "event";
  const row = (event: SupposedEvent, index: number): ReactNode => {
    const field = (name: keyof SupposedEvent, asked: string = name): object => ({
      size: "xs",
      value: event[name] ?? "",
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
          {isOnEvent && (
            <TextInput
              label="Occurred after the start"
              placeholder="Optional, as in -5m"
              {...field("occurred", "occurred_at")}
            />
          )}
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
      {isOnEvent && events.length > 0 && (
        <TextInput
          size="xs"
          label="The trigger event comes late by"
          description="The time from when it occurred to the start."
          placeholder="0s"
          value={lateBy}
          error={errorAt("occurred_at")}
          onChange={({ target }) => change({ lateBy: target.value })}
        />
      )}
    </>
  );
}

function without(texts: Record<string, string>, name: string): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).filter(([each]) => each !== name));
}
