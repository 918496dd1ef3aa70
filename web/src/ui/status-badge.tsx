import { Badge } from "@mantine/core";
import {
  type Icon,
  IconArchive,
  IconBan,
  IconCalendarOff,
  IconCheck,
  IconCircleDashed,
  IconClockOff,
  IconClockX,
  IconHistory,
  IconHourglass,
  IconPencil,
  IconPlayerPause,
  IconPlayerPlay,
  IconPlayerSkipForward,
  IconPlugOff,
  IconPointFilled,
  IconX,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import type { Attempt, RunStatus } from "../../../src/core/run/run.ts";
import type { LoggedOutcome } from "../../../src/core/schedule/tick.ts";

export type Status = RunStatus | Attempt["status"] | AutomationView["state"] | LoggedOutcome;

export const STATUS_LOOKS: Record<Status, { label: string; color: string; icon: Icon }> = {
  queued: { label: "Queued", color: "gray", icon: IconCircleDashed },
  running: { label: "Running", color: "blue", icon: IconPlayerPlay },
  waiting: { label: "Waiting", color: "violet", icon: IconHourglass },
  succeeded: { label: "Succeeded", color: "green", icon: IconCheck },
  failed: { label: "Failed", color: "red", icon: IconX },
  cancelled: { label: "Cancelled", color: "gray", icon: IconBan },
  expired: { label: "Expired", color: "orange", icon: IconClockX },
  interrupted: { label: "Interrupted", color: "orange", icon: IconPlugOff },
  draft: { label: "Draft", color: "gray", icon: IconPencil },
  active: { label: "Active", color: "green", icon: IconPointFilled },
  paused: { label: "Paused", color: "yellow", icon: IconPlayerPause },
  retired: { label: "Retired", color: "gray", icon: IconArchive },
  started: { label: "Started", color: "green", icon: IconPlayerPlay },
  caught_up: { label: "Caught up", color: "blue", icon: IconHistory },
  missed: { label: "Missed", color: "orange", icon: IconClockOff },
  overlap: { label: "Skipped", color: "yellow", icon: IconPlayerSkipForward },
  backfilled: { label: "Backfilled", color: "blue", icon: IconHistory },
  day_off: { label: "Day off", color: "gray", icon: IconCalendarOff },
  clock_change: { label: "Clock change", color: "gray", icon: IconClockOff },
};

/** For a run, a step, an attempt, an automation or a tick. */
export function StatusBadge({ status }: { status: Status }): ReactNode {
  const { label, color, icon: Picture } = STATUS_LOOKS[status];
  return (
    <Badge color={color} leftSection={<Picture size={12} stroke={2.4} />} px={7} fz={12} h={22} miw="max-content">
      {label}
    </Badge>
  );
}

/** A status's colour for a mark or a bar, in either theme. */
export function statusFill(status: Status): string {
  return `var(--mantine-color-${STATUS_LOOKS[status].color}-5)`;
}
