import type { UpcomingView } from "../contract/upcoming.ts";
import { parseDuration } from "../core/time/duration.ts";

type Timeline = UpcomingView["automations"][number];

/** With the empty slots that the answer leaves out. */
export function everySlot({ from, to, step }: UpcomingView, timeline: Pick<Timeline, "slots">): Timeline["slots"] {
  const [start, stepMs] = [Date.parse(from), parseDuration(step)];
  const filled = new Map(timeline.slots.map((slot) => [slot.at, slot]));
  const slots: Timeline["slots"] = [];
  for (let instant = start; instant < Date.parse(to); instant = (Math.floor(instant / stepMs) + 1) * stepMs) {
    const at = new Date(instant).toISOString();
    slots.push(filled.get(at) ?? { at, ticks: 0, wakes: 0, expiring: 0, is_burst: false });
  }
  return slots;
}
