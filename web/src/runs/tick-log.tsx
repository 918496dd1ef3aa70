import { Group, Text } from "@mantine/core";
import { IconClock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { TickView } from "../../../src/contract/automations.ts";
import { findZone, type Zone } from "../../../src/core/time/zone.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { useAutomation } from "../automations/use-automation.ts";
import { Time } from "../time/time.tsx";
import { viewerNote } from "../time/viewer-note.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { timeBetween } from "../time/words.ts";
import { Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { StatusBadge } from "../ui/status-badge.tsx";
import { RunLink } from "./run-link.tsx";
import classes from "./tick-log.module.css";

const REFRESH_MS = 3000;
const PAGE_SIZE = 25;

/** The ticks of an earlier version's schedule count too. */
export function useHasTickLog(name: string): boolean {
  const hasSchedule = Boolean(useAutomation(name).data?.schedule);
  const latest = useQuery({
    queryKey: [...keys.ticks(name), "latest"],
    queryFn: () => api.listTicks(name, { limit: 1 }),
    enabled: !hasSchedule,
  });
  return hasSchedule || Boolean(latest.data?.data.length);
}

export function TickLog({ name }: { name: string }): ReactNode {
  const { schedule, state } = useAutomation(name).data ?? {};
  const zone = schedule ? findZone(schedule.timezone) : viewerZone;
  const [cursor, setCursor] = useState<string>();
  const query = useQuery({
    queryKey: [...keys.ticks(name), cursor],
    queryFn: () => api.listTicks(name, { limit: PAGE_SIZE, cursor }),
    refetchInterval: REFRESH_MS,
  });
  const pauseNote = state === "paused" ? "It is paused, and paused time has no ticks." : "Paused time has no ticks.";
  return (
    <Panel title="Tick log" description={`Why each scheduled time did or did not run, in ${zone.name}. ${pauseNote}`}>
      <Loaded query={query}>
        {({ data }) =>
          data.length === 0 ? (
            <EmptyState title="No ticks" icon={IconClock}>
              No scheduled time has come lately.
            </EmptyState>
          ) : (
            <ul className={classes.ticks}>
              {data.map((tick) => (
                <li key={tick.at}>
                  <Group justify="space-between" gap={4} mb={2}>
                    <span>
                      <Time at={tick.at} zone={zone} relative="none" />{" "}
                      <Text span size="xs" c="dimmed">
                        {viewerNote(Date.parse(tick.at), zone)}
                      </Text>
                    </span>
                    <StatusBadge status={tick.outcome} />
                  </Group>
                  <Text fz={13} c="dimmed">
                    {explain(tick, zone)}
                  </Text>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager noun="ticks" cursor={cursor} next={query.data?.next_cursor} onChange={setCursor} />
    </Panel>
  );
}

function explain({ outcome, at, until, run_id, blocked_by, decided_at }: TickView, zone: Zone): ReactNode {
  const run = run_id && <RunLink id={run_id} />;
  switch (outcome) {
    case "started":
      return <>Started {run}.</>;
    case "caught_up":
      return (
        <>
          Started {run} {timeBetween(at, decided_at)} late, when the server was back.
        </>
      );
    case "overlap":
      return (
        <>
          Did not run, because {blocked_by ? <RunLink id={blocked_by} /> : "an earlier run"} was still active and
          overlapping runs are skipped.
        </>
      );
    case "missed":
      if (until === null || until === at) return "Did not run, because the server was down or held up.";
      return (
        <>
          Did not run, nor did any tick up to <Time at={until} zone={zone} relative="none" />, because the server was
          down or held up.
        </>
      );
  }
}
