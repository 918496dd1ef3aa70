import { Alert, Badge, Button, FileInput, Group, Radio, Stack, Table, Text } from "@mantine/core";
import { IconFileUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { changeBetween, inOrder, type ListedDay } from "../../../src/core/days/calendar.ts";
import { plural } from "../../../src/core/wording.ts";
import type { CalendarFile } from "../../../src/document/calendar/read.ts";
import { CalendarFault } from "../../../src/document/calendar/reading.ts";
import { explainFailure } from "../api/failures.ts";
import { Notice } from "../forms/fields/notice.tsx";
import classes from "./calendars.module.css";
import { dateInWords } from "./dates.ts";
import { QuestionField } from "./file-questions.tsx";
import { useCalendarFile } from "./use-calendar-file.ts";

const MOST_ROWS = 500;

interface Props {
  days: ListedDay[];
  /** Rejects if they were not saved. */
  onSave(days: ListedDay[]): Promise<unknown>;
  onClose(): void;
}

export function ImportForm({ days, onSave, onClose }: Props): ReactNode {
  const reading = useCalendarFile();
  const saving = useMutation({ mutationFn: onSave });
  const [keeps, setKeeps] = useState(false);
  const { read, error, asked, open } = reading;
  const result = read && (keeps ? inOrder([...read.days, ...days]) : read.days);
  const fault = error
    ? `${error instanceof CalendarFault && error.line ? `Line ${error.line}: ` : ""}${explainFailure(error)}`
    : undefined;
  return (
    <Stack>
      <FileInput
        label="File"
        description="ICS or CSV, as Excel, Outlook or Google Calendar saves it. Nothing changes until you confirm."
        placeholder="Choose a file"
        accept=".ics,.csv,.tsv,.txt,text/calendar,text/csv"
        leftSection={<IconFileUpload size={16} aria-hidden />}
        onChange={reading.choose}
        error={open < 0 && fault}
      />
      {asked.map(({ question, answer }, index) => (
        <QuestionField
          key={`${question.option} ${question.column}`}
          question={question}
          reason={index === open ? fault : undefined}
          answer={answer}
          onAnswer={(given) => reading.answer(index, given)}
        />
      ))}
      {read && days.length > 0 && (
        <Radio.Group
          label={`The ${plural(days.length, "day")} that the calendar has`}
          value={String(keeps)}
          onChange={(value) => setKeeps(value === "true")}
        >
          <Group mt={6}>
            <Radio value="false" label="Replace with the file's" />
            <Radio value="true" label="Keep, and add the file's" />
          </Group>
        </Radio.Group>
      )}
      {read && result && <WhatWasRead read={read} before={days} after={result} />}
      {saving.error && (
        <Alert color="red" py="xs">
          {explainFailure(saving.error)}
        </Alert>
      )}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={onClose}>
          Go back
        </Button>
        <Button
          disabled={!result}
          loading={saving.isPending || reading.isPending}
          onClick={() => result && saving.mutate(result, { onSuccess: onClose })}
        >
          Import and save
        </Button>
      </Group>
    </Stack>
  );
}

function WhatWasRead({
  read,
  before,
  after,
}: {
  read: CalendarFile;
  before: ListedDay[];
  after: ListedDay[];
}): ReactNode {
  const { added, removed } = changeBetween(before, after);
  const news = new Set(added.map(({ date }) => date));
  const rows = [
    ...removed.map((day) => ({ ...day, mark: <Badge color="red">Removed</Badge> })),
    ...read.days.map((day) => ({ ...day, mark: news.has(day.date) && <Badge color="green">New</Badge> })),
  ];
  return (
    <Stack gap="xs">
      <Text size="sm" fw={600} role="status">
        Read {plural(read.days.length, "day")}: {added.length} to add, {removed.length} to remove.
      </Text>
      {read.notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <section className={classes.read} aria-label="What was read" tabIndex={0}>
        <Table fz="sm" verticalSpacing={4}>
          <Table.Tbody>
            {rows.slice(0, MOST_ROWS).map(({ date, name, mark }) => (
              <Table.Tr key={date}>
                <Table.Td w="12.5rem">{dateInWords(date)}</Table.Td>
                <Table.Td style={{ overflowWrap: "anywhere" }}>{name}</Table.Td>
                <Table.Td w="6.5rem" ta="right">
                  {mark}
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </section>
      {rows.length > MOST_ROWS && (
        <Text size="xs" c="dimmed">
          And {rows.length - MOST_ROWS} more, up to {dateInWords(rows.at(-1)?.date as string)}.
        </Text>
      )}
    </Stack>
  );
}
