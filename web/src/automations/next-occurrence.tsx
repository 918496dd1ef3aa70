import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import { findZone } from "../../../src/core/time/zone.ts";
import { Time } from "../time/time.tsx";
import { viewerNote } from "../time/viewer-note.ts";

interface NextOccurrenceProps {
  automation: Pick<AutomationView, "state" | "schedule" | "next_occurrence">;
  relative?: "beside" | "below";
}

/** In the schedule's zone, and in the viewer's too where their clock shows another time. */
export function NextOccurrence({ automation, relative = "beside" }: NextOccurrenceProps): ReactNode {
  const { state, schedule, next_occurrence: next } = automation;
  if (schedule === null || next === null) {
    const why = schedule?.keyed ? "Each key has its own" : "The schedule has ended";
    return (
      <Text span inherit c="dimmed">
        {schedule === null ? "–" : state === "active" ? why : `None while ${state}`}
      </Text>
    );
  }
  const at = Date.parse(next);
  const zone = findZone(schedule.timezone);
  return <Time at={at} zone={zone} relative={relative} note={viewerNote(at, zone)} />;
}
