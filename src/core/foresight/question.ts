// The questions that need no store, asked alike by the command line and over HTTP.

import { z } from "zod";
import type { Automation } from "../automation/automation.ts";
import { type Checked, checkAutomation } from "../automation/check.ts";
import { checkAtHand, type DayLists } from "../days/day-lists.ts";
import { isObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidInput, refuseAt } from "../problem.ts";
import { instantView } from "../run/view.ts";
import { startOf } from "../schedule/jitter.ts";
import { scheduleOfTrigger } from "../schedule/keyed.ts";
import { whyMoved } from "../schedule/reasons.ts";
import type { Schedule } from "../schedule/schedule.ts";
import { field } from "../schema/fields.ts";
import { validate } from "../schema/validate.ts";
import { formatLocal } from "../time/format.ts";
import { formatInstant } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";

export const automationField = field(
  { type: "object", description: "The automation file, as JSON." },
  (value) => value,
);

/** Counted first, since each wrong value is costly to report. */
export const varsField = z.preprocess(
  (vars: Record<string, string>, context) => {
    if (isObject(vars) && Object.keys(vars).length > LIMITS.resourcesOfAKind) {
      context.addIssue(`Give at most ${LIMITS.resourcesOfAKind} variables.`);
    }
    return vars;
  },
  z.record(z.string(), z.string()),
);

export interface Question<Options> extends Required<Checked> {
  options: Options;
}

/** Reads a request and the automation in it, and refuses with the problems of both. */
export function readQuestion<Options>(
  schema: z.ZodType<Options>,
  request: unknown,
  now: Instant,
  dayLists: DayLists,
): Question<Options> {
  const { value, problems: refused = [] } = validate(schema, request);
  const definition = isObject(request) ? request.automation : undefined;
  const { automation, problems }: Checked =
    definition === undefined ? { problems: [] } : checkAutomation(definition, now, undefined, dayLists);
  if (automation === undefined || value === undefined) throw new InvalidInput([...refused, ...problems]);
  const lacking = checkAtHand(automation.dayUses, dayLists);
  if (lacking.length > 0) throw new InvalidInput(lacking);
  return { options: value, automation, problems };
}

export function scheduleOf({ trigger }: Automation): Schedule {
  const schedule = scheduleOfTrigger(trigger);
  if (schedule) return schedule;
  if (trigger.type === "keyed_schedule") {
    const message = "These defaults are no whole schedule, so only a key has occurrences. Add a pattern and a zone.";
    refuseAt(["trigger"], "invalid_field", message);
  }
  return refuseAt(
    ["trigger", "type"],
    "invalid_field",
    `A ${trigger.type} trigger has no occurrences. This needs a schedule.`,
  );
}

export const occurrenceView = z.object({
  at: instantView,
  local: instantView,
  starts_at: instantView.optional().describe("When its run is to start, if the schedule has jitter."),
  reason: z.string().optional().describe("Why it is not where the pattern alone would put it."),
});

export function viewOccurrence(schedule: Schedule, at: Instant): z.output<typeof occurrenceView> {
  const reason = whyMoved(schedule, at);
  return {
    at: formatInstant(at),
    local: formatLocal(at, schedule.zone),
    ...(schedule.jitter && { starts_at: formatInstant(startOf(schedule, at)) }),
    ...(reason !== undefined && { reason }),
  };
}
