import { CloseButton, Group, Stack, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { ListedDay } from "../../../src/core/days/calendar.ts";
import { LIMITS } from "../../../src/core/limits.ts";
import { dateInWords } from "./dates.ts";

interface Props {
  days: ListedDay[];
  readOnly: boolean;
  onName(date: string, name: string): void;
  onRemove(date: string): void;
}

export function DayList({ days, readOnly, onName, onRemove }: Props): ReactNode {
  if (days.length === 0) {
    return (
      <Text size="sm" c="dimmed">
        None in this year.
      </Text>
    );
  }
  return (
    <Stack gap={6}>
      {days.map(({ date, name }) => (
        <Group key={date} gap="xs" wrap="nowrap">
          <Text size="xs" w="6.75rem" flex="none">
            {dateInWords(date).replace(/ \d+$/, "")}
          </Text>
          <TextInput
            size="xs"
            flex={1}
            aria-label={`Name of ${dateInWords(date)}`}
            placeholder={readOnly ? "" : "Name"}
            maxLength={LIMITS.dayNameCharacters}
            value={name}
            onChange={({ target }) => onName(date, target.value)}
            readOnly={readOnly}
          />
          {!readOnly && (
            <CloseButton size="sm" aria-label={`Remove ${dateInWords(date)}`} onClick={() => onRemove(date)} />
          )}
        </Group>
      ))}
    </Stack>
  );
}
