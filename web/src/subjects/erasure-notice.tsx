import { Alert, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ErasureView } from "../../../src/contract/subjects.ts";
import { erasureInWords, LEFT_BY_ERASURE } from "../../../src/contract/timeline.ts";
import { EventLink } from "../events/event-link.tsx";
import { RunLink } from "../runs/run-link.tsx";

export function ErasureNotice({ erasure }: { erasure: ErasureView }): ReactNode {
  const runs = (all: ErasureView["parent_runs"]): ReactNode[] => all.map(({ id }) => <RunLink key={id} id={id} />);
  const left = [
    { words: LEFT_BY_ERASURE.parent_runs, links: runs(erasure.parent_runs) },
    { words: LEFT_BY_ERASURE.other_runs, links: runs(erasure.other_runs) },
    {
      words: LEFT_BY_ERASURE.shared_events,
      links: erasure.shared_events.map((id) => (
        <EventLink key={id} id={id}>
          {id}
        </EventLink>
      )),
    },
  ].filter(({ links }) => links.length > 0);
  return (
    <Alert role="status" color={left.length > 0 || erasure.warning ? "orange" : "green"} title="The subject is erased">
      <Stack gap="xs">
        <Text size="sm">
          {erasureInWords(erasure)} The audit log has this as {erasure.id}. {erasure.warning}
        </Text>
        {left.map(({ words, links }) => (
          <Group key={words} gap="xs" fz="sm">
            {words}: {links}
          </Group>
        ))}
      </Stack>
    </Alert>
  );
}
