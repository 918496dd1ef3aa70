import { Button, CloseButton, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useField } from "../fields/form.tsx";
import { ControlGroup, errorOf, Frame, type Labelled } from "../fields/frame.tsx";
import { useTypedField } from "../fields/use-typed.ts";
import { asText } from "../written.ts";
import {
  BLANK_COMPARISON,
  type Comparison,
  type Comparisons,
  isBare,
  readComparisons,
  TESTS,
  type Test,
  takesOperand,
  writeComparisons,
} from "./comparisons.ts";
import { TemplateInput } from "./template-field.tsx";

export function ConditionField({ name, ...shown }: Labelled): ReactNode {
  const field = useField(name);
  const { readOnly } = field;
  const [built, setBuilt, refusal] = useTypedField<Comparisons | undefined>(
    field,
    (written) => readComparisons(asText(written)),
    (typed) => (typed && writeComparisons(typed)) || undefined,
  );
  const [prefersExpression, setPrefersExpression] = useState(false);
  const isExpression = prefersExpression || built === undefined;
  return (
    <Frame field={field}>
      <ControlGroup {...shown} error={refusal ?? errorOf(field, "Pick a field to compare.")}>
        {isExpression ? (
          <TemplateInput
            aria-label={`${shown.label} as an expression`}
            placeholder="trigger.data.total > 100"
            bare
            rows={2}
            value={asText(field.value)}
            onChange={(text) => {
              setPrefersExpression(true);
              field.set(text || undefined);
            }}
            readOnly={readOnly}
          />
        ) : (
          <ComparisonRows value={built} onChange={setBuilt} readOnly={readOnly} />
        )}
        <Group justify="space-between">
          {!isExpression && !readOnly && (
            <Button
              size="compact-xs"
              variant="subtle"
              leftSection={<IconPlus size={14} aria-hidden />}
              onClick={() => setBuilt({ ...built, rows: [...built.rows, BLANK_COMPARISON] })}
            >
              Add comparison
            </Button>
          )}
          {built && (
            <Button
              size="compact-xs"
              variant="subtle"
              ml="auto"
              disabled={refusal !== undefined}
              onClick={() => setPrefersExpression(!isExpression)}
            >
              {isExpression ? "Edit as comparisons" : "Edit as expression"}
            </Button>
          )}
        </Group>
      </ControlGroup>
    </Frame>
  );
}

interface RowsProps {
  value: Comparisons;
  onChange(value: Comparisons): void;
  readOnly: boolean;
}

function ComparisonRows({ value, onChange, readOnly }: RowsProps): ReactNode {
  const { rows, joiner } = value;
  const renderRow = (row: Comparison, index: number): ReactNode => {
    const number = rows.length > 1 ? ` ${index + 1}` : "";
    const change = (changes: Partial<Comparison>): void =>
      onChange({ joiner, rows: rows.with(index, { ...row, ...changes }) });
    return (
      <Stack key={index} gap={6}>
        {index > 0 && (
          <Group justify="space-between" mt={4}>
            <NativeSelect
              aria-label={`How comparison${number} joins`}
              size="xs"
              data={[
                { value: "&&", label: "and" },
                { value: "||", label: "or" },
              ]}
              value={joiner}
              onChange={({ target }) => onChange({ rows, joiner: target.value as Comparisons["joiner"] })}
              disabled={readOnly}
            />
            <CloseButton
              aria-label={`Remove comparison${number}`}
              disabled={readOnly}
              onClick={() => onChange({ joiner, rows: rows.toSpliced(index, 1) })}
            />
          </Group>
        )}
        <TemplateInput
          aria-label={`Field${number}`}
          placeholder="Pick a field"
          bare
          single
          value={row.field}
          onChange={(field) => change({ field })}
          readOnly={readOnly}
        />
        <Group gap={6} grow>
          <NativeSelect
            aria-label={`Comparison${number}`}
            data={Object.entries(TESTS).map(([test, label]) => ({ value: test, label }))}
            value={row.test}
            onChange={({ target }) => change({ test: target.value as Test })}
            disabled={readOnly}
          />
          {takesOperand(row.test) && (
            <TextInput
              aria-label={`Value${number}`}
              placeholder="Text, number, true"
              value={row.operand}
              onChange={({ target }) => change({ operand: target.value })}
              readOnly={readOnly}
            />
          )}
        </Group>
        {/^[<>]/.test(row.test) && /^-?[\d\s.,]+$/.test(row.operand) && !isBare(row) && (
          <Text size="xs" c="dimmed">
            Compared as text. Write a number with a point and no commas, as in 1200 or 12.5.
          </Text>
        )}
        {isBare(row) && ["==", "!="].includes(row.test) && /\d/.test(row.operand) && (
          <Text size="xs" c="dimmed">
            Compared as a number. If the field holds text, write "{row.operand}" in quotes.
          </Text>
        )}
      </Stack>
    );
  };
  return rows.map(renderRow);
}
