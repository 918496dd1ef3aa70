import { Box, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { StepView } from "../../../src/core/run/view.ts";
import { Time } from "../time/time.tsx";
import { timeBetween } from "../time/words.ts";
import { StatusBadge } from "../ui/status-badge.tsx";
import { ValueView } from "../ui/value-view.tsx";

export function StepDetails({ step }: { step: StepView }): ReactNode {
  const { id, input, output, error, attempts, started_at, moved_from, finished_at } = step;
  return (
    <Stack gap="sm" fz={13} style={{ overflowWrap: "anywhere" }}>
      <Group gap="4px 32px">
        <Part title="Entered">
          <Time at={started_at} relative="none" />
        </Part>
        {moved_from && (
          <Part title="Wake time before it was moved">
            <Time at={moved_from} relative="none" />
          </Part>
        )}
        {finished_at && (
          <Part title="Left">
            <Time at={finished_at} relative="none" />, after {timeBetween(started_at, finished_at)}
          </Part>
        )}
      </Group>
      {error && <Part title={`Error (${error.code})`}>{error.message}</Part>}
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
        <Part title="Input">{input === null ? "None" : <ValueView label={`Input of ${id}`} value={input} />}</Part>
        <Part title="Output">
          {output !== null ? <ValueView label={`Output of ${id}`} value={output} /> : finished_at ? "None" : "None yet"}
        </Part>
      </SimpleGrid>
      {attempts.length > 0 && (
        <Part title="Attempts">
          <Stack component="ol" gap={8} m={0} p={0} aria-label={`Attempts of ${id}`}>
            {attempts.map((attempt) => (
              <Attempt key={attempt.number} {...attempt} />
            ))}
          </Stack>
        </Part>
      )}
    </Stack>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Box miw={0}>
      <Text size="xs" fw={550} c="dimmed" mb={3}>
        {title}
      </Text>
      {children}
    </Box>
  );
}

function Attempt({ number, status, started_at, finished_at, error }: StepView["attempts"][number]): ReactNode {
  return (
    <Box component="li" display="block">
      <Group gap="2px 10px">
        <b>Attempt {number}</b>
        <StatusBadge status={status} />
        <span>
          <Time at={started_at} relative="none" />
          {finished_at && `, took ${timeBetween(started_at, finished_at)}`}
        </span>
      </Group>
      {error && (
        <Text inherit c="dimmed">
          {error.message}
        </Text>
      )}
    </Box>
  );
}
