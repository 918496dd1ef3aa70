import type { UPCOMING_ROUTES } from "../../contract/routes/schedules.ts";
import type { UpcomingView } from "../../contract/upcoming.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { DAY } from "../../core/time/units.ts";
import type { Slot, Upcoming } from "../../engine/schedules/upcoming.ts";
import { readUpcoming } from "../../engine/schedules/upcoming.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { tasksOf } from "../tasks.ts";
import { automationOf } from "./named.ts";

/** A slot is a burst if it has this many, and this many times the automation's average. */
const BURST = { count: 100, factor: 5 };

export function upcomingHandlers({ store: { read }, clock, tasks }: Services): Handlers<typeof UPCOMING_ROUTES> {
  return {
    getUpcoming: async (request) => {
      const {
        workspaceId,
        query: { within = DAY, automation: name },
      } = request;
      const only = name === undefined ? undefined : await automationOf(read, { workspaceId, params: { name } });
      const from = clock.now();
      const { stepMs, isComplete, automations } = await readUpcoming(
        read,
        { workspaceId, automationId: only?.id, from, to: from + within },
        async (asked) => (await tasksOf(tasks, request)("countOccurrences", asked)).parse(),
      );
      return {
        from: formatInstant(from),
        to: formatInstant(from + within),
        step: formatDuration(stepMs),
        is_complete: isComplete,
        automations: automations.map(viewTimeline).filter(({ slots }) => slots.length > 0),
      };
    },
  };
}

function viewTimeline({ name, isKeyed, slots }: Upcoming["automations"][number]): UpcomingView["automations"][number] {
  const sum = (kind: Exclude<keyof Slot, "at">): number => slots.reduce((total, slot) => total + slot[kind], 0);
  const [ticks, wakes, expiring] = [sum("ticks"), sum("wakes"), sum("expiring")];
  const burstFrom = Math.max(BURST.count, (BURST.factor * (ticks + wakes)) / slots.length);
  const filled = slots.filter((slot) => slot.ticks + slot.wakes + slot.expiring > 0);
  return {
    ...{ name, keyed: isKeyed, ticks, wakes, expiring },
    slots: filled.map((slot) => ({
      ...slot,
      at: formatInstant(slot.at),
      is_burst: slot.ticks + slot.wakes >= burstFrom,
    })),
  };
}
