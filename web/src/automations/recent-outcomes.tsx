import { Box, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { RUN_STATUSES } from "../../../src/core/run/run.ts";
import { Remark } from "../ui/data-table.tsx";
import { TextLink } from "../ui/link.tsx";
import { statusFill } from "../ui/status-badge.tsx";
import type { ListedAutomation } from "./use-automations.ts";

/** A mark for each recent run, the newest on the right, and the same in words. */
export function RecentOutcomes({ name, recent_statuses: statuses }: ListedAutomation): ReactNode {
  if (statuses.length === 0) return <Remark>No recent runs</Remark>;
  const words = RUN_STATUSES.flatMap((status) => {
    const count = statuses.filter((each) => each === status).length;
    return count === 0 ? [] : [`${count}\u00a0${status}`];
  });
  return (
    <TextLink to="/automations/$name/runs" params={{ name }} display="block" c="dimmed">
      <Group gap={3} my={3} aria-hidden>
        {statuses.toReversed().map((status, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a mark is nothing but its place.
          <Box key={place} w={9} h={15} bdrs={3} bg={statusFill(status)} />
        ))}
      </Group>
      <Remark>{words.join(", ")}</Remark>
    </TextLink>
  );
}
