import { z } from "zod";
import { automationName } from "../core/automation/name.ts";
import { LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { duration } from "../core/schema/fields.ts";
import { DAY, MINUTE } from "../core/time/units.ts";

export const upcomingQuery = z.strictObject({
  within: duration(MINUTE, 31 * DAY)
    .optional()
    .describe("How far to look ahead. Default: 24h."),
  automation: automationName.optional(),
});

const counts = {
  ticks: z.int().describe("Of a keyed schedule, only the next one counts."),
  wakes: z.int().describe("Runs whose delay ends, whose wait times out, or whose action is tried again."),
  expiring: z.int().describe("Runs that reach their time limit, unless something moves them first."),
};

export const upcomingView = z.object({
  from: instantView,
  to: instantView,
  step: z.string().describe("The length of a slot. The first and the last can be shorter."),
  is_complete: z
    .boolean()
    .describe(`False if only the ${LIMITS.upcomingAutomations} automations that are due first are given.`),
  automations: z.array(
    z.object({
      name: z.string(),
      keyed: z.boolean(),
      ...counts,
      slots: z
        .array(
          z.object({
            at: instantView,
            ...counts,
            is_burst: z.boolean().describe("Far more are due than in its other slots."),
          }),
        )
        .describe("Those in which anything is due, in order."),
    }),
  ),
});
export type UpcomingView = z.output<typeof upcomingView>;
