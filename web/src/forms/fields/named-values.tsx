import { Button, CloseButton, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { isObject, type Json } from "../../../../src/core/json.ts";
import { extendPath, isWithin } from "../../../../src/core/problem.ts";
import { TemplateInput } from "../mapping/template-field.tsx";
import { asObject, asText } from "../written.ts";
import classes from "./fields.module.css";
import { useField } from "./form.tsx";
import { ControlGroup, errorOf, Frame, type Labelled } from "./frame.tsx";
import { JsonInput } from "./json-input.tsx";
import { useTyped } from "./use-typed.ts";

const MOST_ROWS = 50;
const BLANKS: Record<string, Json> = { Text: "", Number: 0, "Yes or no": true, "List or group": [] };

interface Row {
  name: string;
  value: Json;
}

function kindOf(value: Json): string {
  return Object.keys(BLANKS).find((kind) => typeof BLANKS[kind] === typeof value) as string;
}

/** Keeps what it can of a value, so that "12" becomes 12 and back. */
function convert(value: Json, kind: string): Json {
  if (kind === "Text") return asText(value);
  if (kind === "Number") return Number.isFinite(Number(value)) ? Number(value) : 0;
  if (kind === "Yes or no") return value !== "false" && Boolean(value);
  return value === "" ? [] : [value];
}

interface Props extends Labelled {
  /** What one row is called. */
  noun: string;
  /** Every value is text. */
  textOnly?: boolean;
  /** Values are taken as they are, with no fields to insert. */
  literal?: boolean;
  /** The field stays when its last row goes. */
  keepsEmpty?: boolean;
}

/** Named values as rows, or any other data as JSON. */
export function NamedValuesField({ name, noun, textOnly, literal, keepsEmpty, ...shown }: Props): ReactNode {
  const field = useField(name);
  const { value, readOnly } = field;
  const empty = keepsEmpty ? {} : undefined;
  const [rows, setRows] = useTyped<Row[]>(
    value,
    field.set,
    (written) => Object.entries(asObject(written)).map(([name, value]) => ({ name, value })),
    (typed) => {
      const named = typed.filter((row) => row.name !== "" || row.value !== "");
      return named.length > 0 ? Object.fromEntries(named.map((row) => [row.name, row.value])) : empty;
    },
  );
  const [prefersJson, setPrefersJson] = useState(false);
  const fitsRows = value === undefined || (isObject(value) && rows.length <= MOST_ROWS);
  const isJson = prefersJson || !fitsRows;
  const pathOf = (row: Row): string => extendPath(field.path, row.name);
  const ownProblems = field.problems.filter(({ path }) => isJson || !rows.some((row) => isWithin(path, pathOf(row))));

  const renderRow = (row: Row, index: number): ReactNode => {
    const title = `${noun} ${index + 1}`;
    const change = (changes: Partial<Row>): void => setRows(rows.with(index, { ...row, ...changes }));
    const error = errorOf({ ...row, problems: field.problems.filter(({ path }) => isWithin(path, pathOf(row))) });
    const valueProps = { "aria-label": `Content of ${title}`, error, readOnly };
    const isRepeated = row.name !== "" && rows.slice(index + 1).some((other) => other.name === row.name);
    return (
      <Stack key={index} gap={6} p="xs" className={classes.card}>
        <Group gap={6} wrap="nowrap" align="flex-start">
          <TextInput
            aria-label={`Name of ${title}`}
            placeholder="Name"
            flex={1}
            value={row.name}
            onChange={({ target }) => change({ name: target.value })}
            error={isRepeated && "A later row has this name too, and takes its place."}
            readOnly={readOnly}
          />
          {!textOnly && (
            <NativeSelect
              aria-label={`Kind of ${title}`}
              data={Object.keys(BLANKS)}
              value={kindOf(row.value)}
              onChange={({ target }) => change({ value: convert(row.value, target.value) })}
              disabled={readOnly}
            />
          )}
          {!readOnly && (
            <CloseButton mt={4} aria-label={`Remove ${title}`} onClick={() => setRows(rows.toSpliced(index, 1))} />
          )}
        </Group>
        {typeof row.value === "boolean" && !textOnly ? (
          <NativeSelect
            {...{ "aria-label": valueProps["aria-label"], error, disabled: readOnly }}
            data={["Yes", "No"]}
            value={row.value ? "Yes" : "No"}
            onChange={({ target }) => change({ value: target.value === "Yes" })}
          />
        ) : typeof row.value === "string" || textOnly ? (
          <TemplateInput
            {...valueProps}
            placeholder="Value"
            literal={literal}
            value={asText(row.value)}
            onChange={(text) => change({ value: text })}
          />
        ) : (
          <JsonInput {...valueProps} isRequired value={row.value} onChange={(json) => change({ value: json })} />
        )}
      </Stack>
    );
  };

  return (
    <Frame field={field}>
      <ControlGroup {...shown} error={errorOf({ value, problems: ownProblems })}>
        {isJson ? (
          <JsonInput
            aria-label={`${shown.label} as JSON`}
            minRows={4}
            value={value}
            onChange={(json) => {
              setPrefersJson(true);
              field.set(json === undefined ? empty : json);
            }}
            readOnly={readOnly}
          />
        ) : (
          rows.map(renderRow)
        )}
        <Group justify="space-between">
          {!isJson && (
            <Button
              size="xs"
              variant="default"
              leftSection={<IconPlus size={14} aria-hidden />}
              disabled={readOnly}
              onClick={() => setRows([...rows, { name: "", value: "" }])}
            >
              Add {noun}
            </Button>
          )}
          {fitsRows && !textOnly && (
            <Button size="compact-xs" variant="subtle" ml="auto" onClick={() => setPrefersJson(!isJson)}>
              {isJson ? "Edit as rows" : "Edit as JSON"}
            </Button>
          )}
        </Group>
      </ControlGroup>
    </Frame>
  );
}
