import { Button, Group, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatCount } from "../../../src/core/limits.ts";
import type { ForecastTick } from "../../../src/core/schedule/forecast.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { Notice } from "../forms/fields/notice.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { Panel } from "../ui/page.tsx";
import { StatusBadge } from "../ui/status-badge.tsx";
import classes from "./forecast.module.css";
import { dateInWords } from "./month-grid.tsx";
import { OUTCOME_WORDS } from "./outcomes.ts";
import type { Day } from "./outlook.ts";

const ROWS_AT_FIRST = 8;
const MORE_ROWS = 50;

interface Stretch extends ForecastTick {
  until: number;
  count: number;
}

/** On a busy day, ticks in a row with one outcome share a line. */
function stretchesOf(ticks: ForecastTick[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const tick of ticks) {
    const last = stretches.at(-1);
    if (ticks.length > ROWS_AT_FIRST && last?.outcome === tick.outcome) {
      last.until = tick.at;
      last.count++;
    } else stretches.push({ ...tick, until: tick.at, count: 1 });
  }
  return stretches;
}

function timesOf({ at, until }: Stretch, zone: Zone, pattern: string): string {
  return [...new Set([at, until])].map((instant) => formatTime(instant, zone, pattern)).join(" to ");
}

export function DayPanel({ day, zone }: { day: Day; zone: Zone }): ReactNode {
  const [most, setMost] = useState(ROWS_AT_FIRST);
  const stretches = stretchesOf(day.ticks);
  return (
    <Panel title={dateInWords(day.date)}>
      {(day.notes.length + day.reasons.length > 0 || day.hasPause || stretches.length === 0) && (
        <Stack gap="xs" px="md" py="sm">
          {day.notes.map((note) => (
            <Notice key={note} tone="warning">
              {note}
            </Notice>
          ))}
          {day.reasons.map((reason) => (
            <Notice key={reason} tone="info">
              {reason}
            </Notice>
          ))}
          {day.hasPause && (
            <Notice tone="info">While it is paused, no tick is due, and none is made up for later.</Notice>
          )}
          {stretches.length === 0 && (
            <Text size="sm" c="dimmed">
              No ticks are to come on this day.
            </Text>
          )}
        </Stack>
      )}
      {stretches.slice(0, most).map((stretch) => (
        <div key={stretch.at} className={classes.stretch}>
          <Group justify="space-between" wrap="nowrap">
            <Text size="sm" fw={600}>
              {timesOf(stretch, zone, "HH:mm z")}
            </Text>
            <StatusBadge status={stretch.outcome} />
          </Group>
          <Text size="xs" c="dimmed">
            {stretch.count > 1 && `${formatCount(stretch.count)} ticks alike. `}
            {OUTCOME_WORDS[stretch.outcome].reason}
            {zone.name !== viewerZone.name && ` Your time: ${timesOf(stretch, viewerZone, "EEE HH:mm")}.`}
          </Text>
        </div>
      ))}
      {stretches.length > most && (
        <Button variant="subtle" size="xs" fullWidth radius={0} onClick={() => setMost(most + MORE_ROWS)}>
          Show more ({formatCount(stretches.length - most)} left)
        </Button>
      )}
    </Panel>
  );
}
