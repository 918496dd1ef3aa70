import { Checkbox, Group, MultiSelect, Radio, Select, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { ALL_ROWS, type Choices, type DateOrder, type Question } from "../../../src/core/days/file-choices.ts";

const ENCODING_NAMES: Record<string, string> = {
  "windows-1252": "Western European, as Excel's plain CSV",
  "utf-16le": "Unicode Text, from Excel or Notepad",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  "utf-16be": "Unicode, big-endian",
  macintosh: "Western European, from an old Mac",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  gbk: "Simplified Chinese",
  big5: "Traditional Chinese",
};

interface Props {
  question: Question;
  /** Why it is asked, as long as it is open. */
  reason: string | undefined;
  /** Only what answers this question. */
  answer: Choices;
  onAnswer(answer: Choices): void;
}

export function QuestionField(props: Props): ReactNode {
  const { question, reason, answer, onAnswer } = props;
  switch (question.option) {
    case "encoding":
      return (
        <Select
          label="Which encoding does the file have?"
          description={reason ?? "Check that the names below look right."}
          placeholder="Choose an encoding"
          data={Object.entries(ENCODING_NAMES).map(([value, name]) => ({ value, label: `${name} (${value})` }))}
          value={answer.encoding ?? null}
          onChange={(encoding) => onAnswer({ encoding: encoding ?? undefined })}
        />
      );
    case "date_order":
      return (
        <Radio.Group
          label="Which comes first in these dates?"
          description={reason}
          value={answer.date_order ?? null}
          onChange={(order) => onAnswer({ date_order: order as DateOrder })}
        >
          <Group mt={6}>
            <Radio value="day-first" label="The day" />
            <Radio value="month-first" label="The month" />
          </Group>
        </Radio.Group>
      );
    case "column":
      return <ColumnsField {...props} />;
    case "rows":
      return <RowsField {...props} />;
    case "observances":
      return (
        <Checkbox
          label="Count observances as days off"
          description={reason}
          checked={answer.observances ?? false}
          onChange={(event) => onAnswer({ observances: event.currentTarget.checked })}
        />
      );
  }
}

function ColumnsField({ question: { values }, reason, answer, onAnswer }: Props): ReactNode {
  const { column: chosen = [] } = answer;
  return (
    <Stack gap="xs">
      <Checkbox.Group
        label="Which columns hold the days off?"
        description={reason}
        value={chosen}
        onChange={(column) => onAnswer({ column })}
      >
        <Group mt={6}>
          {values.map((value) => (
            <Checkbox key={value} value={value} label={columnLabel(value)} />
          ))}
        </Group>
      </Checkbox.Group>
      {chosen.length === 1 && (
        <Select
          label="Last day, if each row is a range"
          placeholder="None"
          data={values.filter((value) => value !== chosen[0]).map((value) => ({ value, label: columnLabel(value) }))}
          value={answer.end_column ?? null}
          onChange={(end) => onAnswer({ column: chosen, end_column: end ?? undefined })}
        />
      )}
    </Stack>
  );
}

function RowsField({ question: { column = "", values }, reason, answer, onAnswer }: Props): ReactNode {
  const option = (value: string, label: string): { value: string; label: string } => ({
    value: `${column}=${value}`,
    label,
  });
  const named = values.filter((value) => value !== ALL_ROWS).map((value) => option(value, value || "Rows with none"));
  return (
    <MultiSelect
      label={`Which rows count, by ${columnLabel(column)}?`}
      description={reason}
      placeholder={answer.rows?.length ? "" : "Choose one or more"}
      searchable
      nothingFoundMessage="No row has that."
      data={[...named, option(ALL_ROWS, "All rows")]}
      value={answer.rows ?? []}
      onChange={(rows) => onAnswer({ rows })}
    />
  );
}

function columnLabel(name: string): string {
  return /^\d\d?$/.test(name) ? `column ${name}` : name;
}
