import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { InvalidValue } from "../../../src/core/problem.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import { formatInstant, parseTimestamp } from "../../../src/core/time/timestamp.ts";
import type { SearchText } from "../search-text.ts";
import { readLocalTime } from "../time/local-time.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { FilterInput } from "./filter-input.tsx";

export type Period = SearchText<"from" | "to">;

const ENDS = { from: "From", to: "Before" } as const;

/** It shows the viewer's times. The address has instants, so that a link means the same in every zone. */
export function PeriodFilter({ period, onChange }: { period: Period; onChange: (end: Period) => void }): ReactNode {
  const inputs = (Object.keys(ENDS) as (keyof Period)[]).map((end) => (
    <FilterInput
      key={end}
      aria-label={ENDS[end]}
      type="datetime-local"
      max="9999-01-01T00:00"
      flex="1 1 17rem"
      leftSection={
        <Text size="xs" c="dimmed">
          {ENDS[end]}
        </Text>
      }
      leftSectionWidth="3.5rem"
      value={localTimeOf(period[end])}
      onChange={(text) => {
        const reading = readLocalTime(text, viewerZone);
        onChange({ [end]: reading && formatInstant(reading.instant) });
      }}
    />
  ));
  return (
    <Group gap="xs" flex="1 1 35rem">
      {inputs}
    </Group>
  );
}

/** What is no timestamp is left for the list to refuse. */
function localTimeOf(text: string | undefined): string {
  try {
    return text ? formatTime(parseTimestamp(text), viewerZone, "yyyy-MM-ddTHH:mm:ss").replace(/:00$/, "") : "";
  } catch (error) {
    if (error instanceof InvalidValue) return "";
    throw error;
  }
}
