import { z } from "zod";
import { type DayLists, NO_DAY_LISTS } from "../days/day-lists.ts";
import { isObject, type JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidInput, isError, type Problem } from "../problem.ts";
import { checkSchedule, clockChangeWarnings, isOfClockChange } from "../schedule/check.ts";
import { occurrencesFrom } from "../schedule/occurrences.ts";
import { cronExpression } from "../schedule/pattern-fields.ts";
import { type Schedule, scheduleSchema } from "../schedule/schedule.ts";
import { integer, timestamp, timezone } from "../schema/fields.ts";
import { warningsView } from "../schema/problem-view.ts";
import { validOrThrow } from "../schema/validate.ts";
import type { Instant } from "../time/units.ts";
import { automationField, occurrenceView, readQuestion, scheduleOf, viewOccurrence } from "./question.ts";

const range = {
  after: timestamp.optional().describe("Occurrences come strictly after this. Default: now."),
  count: integer(1, LIMITS.occurrences).optional().describe("Default 5."),
};
const ofAutomation = z.strictObject({ automation: automationField, ...range });
const ofCron = z.strictObject({ cron: cronExpression, timezone, ...range });

export const nextRequest = z.union([ofAutomation, ofCron]);

export const nextView = z.object({
  description: z.string(),
  timezone: z.string(),
  occurrences: z.array(occurrenceView),
  problems: warningsView,
});
export type NextView = z.output<typeof nextView>;

interface Asked {
  schedule: Schedule;
  options: { after?: Instant | undefined; count?: number | undefined };
  problems: Problem[];
}

export function answerNext(request: unknown, now: Instant, dayLists: DayLists = NO_DAY_LISTS): NextView {
  const isBareCron =
    isObject(request) && request.automation === undefined && (request.cron ?? request.timezone) !== undefined;
  const { schedule, options, problems } = isBareCron ? readCron(request, now) : readAutomation(request, now, dayLists);
  const { after = now, count = 5 } = options;
  const occurrences: NextView["occurrences"] = [];
  for (const at of occurrencesFrom(schedule, after + 1)) {
    if (occurrences.push(viewOccurrence(schedule, at)) === count) break;
  }
  return { description: schedule.description, timezone: schedule.zone.name, occurrences, problems };
}

function readAutomation(request: unknown, now: Instant, dayLists: DayLists): Asked {
  const { automation, options, problems } = readQuestion(ofAutomation, request, now, dayLists);
  const schedule = scheduleOf(automation);
  const { trigger } = (request as { automation: { trigger: JsonObject } }).automation;
  return { schedule, options, problems: asOf(options.after, schedule, trigger, problems) };
}

function readCron(request: unknown, now: Instant): Asked {
  const options = validOrThrow(ofCron, request);
  const schedule = scheduleSchema.parse({ type: "schedule", cron: options.cron, timezone: options.timezone.name });
  const trigger = { cron: options.cron };
  const found = asOf(options.after, schedule, trigger, checkSchedule(schedule, trigger, now));
  const problems = found.map((problem) => ({ ...problem, path: "cron" }));
  if (problems.some(isError)) throw new InvalidInput(problems);
  return { schedule, options, problems };
}

/** The check looks ahead from now, but the clock changes that matter here are those that follow `after`. */
function asOf(after: Instant | undefined, schedule: Schedule, trigger: JsonObject, problems: Problem[]): Problem[] {
  if (after === undefined) return problems;
  return [...problems.filter((each) => !isOfClockChange(each)), ...clockChangeWarnings(schedule, trigger, after)];
}
