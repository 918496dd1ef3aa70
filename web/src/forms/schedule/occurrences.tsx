import { Button, Stack, Table, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { firstOccurrence, occurrencesFrom } from "../../../../src/core/schedule/occurrences.ts";
import { whyMoved } from "../../../../src/core/schedule/reasons.ts";
import type { Schedule } from "../../../../src/core/schedule/schedule.ts";
import type { Instant } from "../../../../src/core/time/units.ts";
import { Time } from "../../time/time.tsx";
import { useNow } from "../../time/use-now.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import classes from "./schedule.module.css";

const FOLLOWING = 10;

export function Occurrences({
  schedule,
  isLoading,
}: {
  schedule: Schedule | undefined;
  isLoading: boolean;
}): ReactNode {
  const next = useNow((now) => (schedule && firstOccurrence(schedule, now + 1)) ?? false);
  const reason = schedule && next !== false && whyMoved(schedule, next);
  const [showsFollowing, setShowsFollowing] = useState(false);
  return (
    <Stack component="section" aria-label="Next occurrence" gap={4} className={classes.occurrences}>
      <Text size="xs" fw={600} c="dimmed">
        Next occurrence
      </Text>
      {schedule && next !== false ? (
        <>
          <Text fw={600}>
            <Time at={next} zone={schedule.zone} relative="below" />
          </Text>
          {schedule.zone.name !== viewerZone.name && (
            <Text size="sm">
              Your time: <Time at={next} relative="none" />
            </Text>
          )}
          {reason && <Text size="sm">{reason}</Text>}
          <Text size="xs" c="dimmed" aria-live="polite">
            {schedule.description}
          </Text>
          {showsFollowing && <Following schedule={schedule} after={next} />}
          <Button
            size="compact-xs"
            variant="subtle"
            ml={-7}
            mr="auto"
            aria-expanded={showsFollowing}
            onClick={() => setShowsFollowing(!showsFollowing)}
          >
            {showsFollowing ? "Hide" : "Show"} the following ones
          </Button>
        </>
      ) : (
        <Text size="sm">{whyNone(schedule, isLoading)}</Text>
      )}
    </Stack>
  );
}

function whyNone(schedule: Schedule | undefined, isLoading: boolean): string {
  if (isLoading) return "It shows once the holidays and calendars are loaded.";
  if (schedule === undefined) return "It shows once the schedule is complete.";
  return schedule.endsAt === undefined ? "None: this schedule never occurs." : "None before the schedule's end.";
}

function Following({ schedule, after }: { schedule: Schedule; after: Instant }): ReactNode {
  const instants: Instant[] = [];
  for (const at of occurrencesFrom(schedule, after + 1)) if (instants.push(at) === FOLLOWING) break;
  const zones = schedule.zone.name === viewerZone.name ? [viewerZone] : [schedule.zone, viewerZone];
  return (
    <Table aria-label="Following occurrences" fz="xs" horizontalSpacing={0} verticalSpacing={4}>
      <Table.Thead>
        <Table.Tr>
          {zones.map((zone, index) => (
            <Table.Th key={zone.name}>{index === 0 ? zone.name.replaceAll("_", " ") : "Your time"}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {instants.map((at) => (
          <Table.Tr key={at}>
            {zones.map((zone) => (
              <Table.Td key={zone.name}>
                <Time at={at} zone={zone} relative="none" />
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
