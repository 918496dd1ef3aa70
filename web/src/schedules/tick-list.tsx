import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { TickView } from "../../../src/contract/ticks.ts";
import { byWhom } from "../../../src/contract/words.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { RunLink } from "../runs/run-link.tsx";
import { Time } from "../time/time.tsx";
import { viewerNote } from "../time/viewer-note.ts";
import { timeBetween } from "../time/words.ts";
import { StatusBadge } from "../ui/status-badge.tsx";
import classes from "./tick-list.module.css";

export function TickList({ ticks, zone }: { ticks: TickView[]; zone: Zone }): ReactNode {
  return (
    <ul className={classes.ticks}>
      {ticks.map((tick) => (
        <li key={[tick.at, tick.key, tick.outcome, tick.run_id].join()}>
          <Group justify="space-between" gap={4} mb={2}>
            <span>
              <Time at={tick.at} zone={zone} relative="none" />{" "}
              <Text span size="xs" c="dimmed">
                {viewerNote(Date.parse(tick.at), zone)}
              </Text>
            </span>
            <StatusBadge status={tick.outcome} />
          </Group>
          <Text fz={13} c="dimmed" style={{ overflowWrap: "anywhere" }}>
            {tick.key !== null && <b>{tick.key}: </b>}
            {explain(tick, zone)} {tick.reason}
          </Text>
        </li>
      ))}
    </ul>
  );
}

function explain({ outcome, at, until, run_id, blocked_by, by, decided_at }: TickView, zone: Zone): ReactNode {
  const run = run_id && <RunLink id={run_id} />;
  const end = until && <Time at={until} zone={zone} relative="none" />;
  switch (outcome) {
    case "started":
      return <>Started {run}.</>;
    case "caught_up":
      return (
        <>
          Started {run} {timeBetween(at, decided_at)} late, when the server was back.
        </>
      );
    case "backfilled":
      return <>A backfill started {run}.</>;
    case "overlap":
      return (
        <>
          Did not run, because {blocked_by ? <RunLink id={blocked_by} /> : "an earlier run"} was still active and
          overlapping runs are skipped.
        </>
      );
    case "missed":
      if (until === null || until === at) return "Did not run, because the server was down or held up.";
      return <>Did not run, nor did any tick up to {end}, because the server was down or held up.</>;
    case "paused":
      return (
        <>
          Paused{byWhom(by)}, {end ? <>until {end}</> : "and not resumed yet"}. Paused time has no ticks.
        </>
      );
    case "day_off":
    case "clock_change":
      return null;
  }
}
