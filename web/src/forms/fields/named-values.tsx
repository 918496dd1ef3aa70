import { Button, CloseButton, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { extendPath, isWithin } from "../../../../src/core/problem.ts";
import { TemplateInput } from "../mapping/template-field.tsx";
import { refusalOf } from "../written.ts";
import classes from "./fields.module.css";
import { useField } from "./form.tsx";
import { ControlGroup, errorOf, Frame, type Labelled } from "./frame.tsx";
import { JsonInput } from "./json-input.tsx";
import {
  asJsonText,
  asRows,
  assertOwnName,
  BLANK_ROW,
  KINDS,
  type Row,
  valueOfRow,
  withKind,
  writeValues,
} from "./typed-values.ts";
import { useTypedField } from "./use-typed.ts";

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
  const [typed, setTyped, refusal] = useTypedField<Row[] | string>(
    field,
    (written) => asRows(written) ?? asJsonText(written),
    (shown) => {
      const written = writeValues(shown);
      return written === undefined ? empty : written;
    },
  );
  const isJson = typeof typed === "string";
  const rows = isJson ? [] : typed;
  const otherView = isJson ? asRows(value) : asJsonText(value);
  const pathOf = (row: Row): string => extendPath(field.path, row.name);
  const ownProblems = field.problems.filter(({ path }) => !rows.some((row) => isWithin(path, pathOf(row))));

  const renderRow = (row: Row, index: number): ReactNode => {
    const title = `${noun} ${index + 1}`;
    const change = (changes: Partial<Row>): void => setTyped(rows.with(index, { ...row, ...changes }));
    const problems = field.problems.filter(({ path }) => isWithin(path, pathOf(row)));
    const error = refusalOf(() => valueOfRow(row)) ?? errorOf({ value: row.text, problems });
    const valueProps = { "aria-label": `Content of ${title}`, value: row.text, error, readOnly };
    return (
      <Stack key={index} gap={6} p="xs" className={classes.card}>
        <Group gap={6} wrap="nowrap" align="flex-start">
          <TextInput
            aria-label={`Name of ${title}`}
            placeholder="Name"
            flex={1}
            value={row.name}
            onChange={({ target }) => change({ name: target.value })}
            error={refusalOf(() => assertOwnName(row, rows))}
            readOnly={readOnly}
          />
          {!textOnly && (
            <NativeSelect
              aria-label={`Kind of ${title}`}
              data={KINDS}
              value={row.kind}
              onChange={({ target }) => change(withKind(row, target.value as Row["kind"]))}
              disabled={readOnly}
            />
          )}
          {!readOnly && (
            <CloseButton mt={4} aria-label={`Remove ${title}`} onClick={() => setTyped(rows.toSpliced(index, 1))} />
          )}
        </Group>
        {row.kind === "Yes or no" && !textOnly ? (
          <NativeSelect
            {...{ "aria-label": valueProps["aria-label"], error, disabled: readOnly }}
            data={["Yes", "No"]}
            value={row.text === "true" ? "Yes" : "No"}
            onChange={({ target }) => change({ text: String(target.value === "Yes") })}
          />
        ) : row.kind === "Text" || textOnly ? (
          <TemplateInput
            {...valueProps}
            placeholder="Value"
            literal={literal}
            onChange={(text) => change({ kind: "Text", text })}
          />
        ) : (
          <JsonInput {...valueProps} onChange={(text) => change({ text })} />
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
            value={typed}
            onChange={setTyped}
            error={refusal}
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
              onClick={() => setTyped([...rows, BLANK_ROW])}
            >
              Add {noun}
            </Button>
          )}
          {otherView !== undefined && !textOnly && (
            <Button
              size="compact-xs"
              variant="subtle"
              ml="auto"
              disabled={refusal !== undefined}
              onClick={() => setTyped(otherView)}
            >
              {isJson ? "Edit as rows" : "Edit as JSON"}
            </Button>
          )}
        </Group>
      </ControlGroup>
    </Frame>
  );
}
