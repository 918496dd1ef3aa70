import { z } from "zod";
import type { Automation } from "../automation/automation.ts";
import { isObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { refuseAt } from "../problem.ts";
import { rehearse } from "../run/rehearse.ts";
import type { Vars } from "../run/variables.ts";
import { instantView } from "../run/view.ts";
import { forecastTicks, type Suppositions } from "../schedule/forecast.ts";
import { firstOccurrence } from "../schedule/occurrences.ts";
import { clockChangesMet, shortMonthsMet } from "../schedule/surprises.ts";
import { TICK_OUTCOMES } from "../schedule/tick.ts";
import { duration, field, invalidField, timestamp } from "../schema/fields.ts";
import { formatDuration } from "../time/duration.ts";
import { formatLocal } from "../time/format.ts";
import { formatInstant, parseTimestamp } from "../time/timestamp.ts";
import type { Instant, Period } from "../time/units.ts";
import { quote } from "../wording.ts";
import { automationField, problemView, readQuestion, scheduleOf } from "./question.ts";

const period = field({ type: ["string", "object"], description: '"FROM/TO", or {from, to}.' }, (value): Period => {
  const ends = isObject(value) ? [value.from, value.to] : typeof value === "string" ? value.split("/") : [];
  if (ends.length !== 2) {
    throw invalidField(`${quote(value)} is not a period. Write it as in 2027-05-03T09:30Z/2027-05-03T12:00Z.`);
  }
  const [from, to] = ends.map(parseTimestamp) as [Instant, Instant];
  if (to < from) throw invalidField(`The period ${quote(value)} ends before it starts. Swap its ends.`);
  return { from, to };
});
const periods = z.array(period).max(LIMITS.periods, `Give at most ${LIMITS.periods} periods.`).optional();

export const forecastRequest = z.strictObject({
  automation: automationField,
  from: timestamp.describe("When the automation is published."),
  to: timestamp.describe("The end of the forecast, which it leaves out."),
  run_time: duration().optional().describe("How long each run takes. Default: as in a preview."),
  outages: periods,
  pauses: periods,
  vars: z.record(z.string(), z.string()).optional().describe("For the preview that gives the run time."),
});

export const forecastView = z.object({
  description: z.string(),
  timezone: z.string(),
  run_time: z.string(),
  ticks: z.array(z.object({ at: instantView, local: instantView, outcome: z.enum(TICK_OUTCOMES) })),
  notes: z.array(z.object({ code: z.string(), at: instantView, message: z.string() })),
  problems: z.array(problemView).describe("Warnings."),
});
export type ForecastView = z.output<typeof forecastView>;

type RunShape = Pick<Suppositions, "runTimeMs" | "endsWithAction">;

export function answerForecast(request: unknown, now: Instant): ForecastView {
  const { automation, options, problems } = readQuestion(forecastRequest, request, now);
  const { from, to, run_time, outages = [], pauses = [] } = options;
  if (to < from) refuseAt(["to"], "invalid_field", "The period ends before it starts. Swap its ends.");
  const schedule = scheduleOf(automation);
  const shape: RunShape =
    run_time === undefined
      ? previewedShape(automation, firstOccurrence(schedule, from) ?? from, options.vars)
      : { runTimeMs: Math.min(run_time, automation.timeLimitMs), endsWithAction: false };
  // Ticks have no key, so a policy of skipping runs with one key skips them too.
  const overlap = automation.overlap === "skip" ? "skip" : schedule.overlap;
  const ticks = forecastTicks(
    { ...schedule, overlap },
    { from, to, outages, pauses, timeLimitMs: automation.timeLimitMs, ...shape },
  );
  const notes = [...clockChangesMet(schedule, options), ...shortMonthsMet(schedule, options)];
  return {
    description: schedule.description,
    timezone: schedule.zone.name,
    run_time: formatDuration(shape.runTimeMs),
    ticks: ticks.map(({ at, outcome }) => ({ at: formatInstant(at), local: formatLocal(at, schedule.zone), outcome })),
    notes: notes.sort((a, b) => a.at - b.at).map((note) => ({ ...note, at: formatInstant(note.at) })),
    problems,
  };
}

function previewedShape(automation: Automation, at: Instant, vars: Vars | undefined): RunShape {
  const { run, history } = rehearse(automation, { at, vars });
  const finishedAt = run.finishedAt as Instant;
  const endsWithAction = [...history, run.progress.step].some(
    (step) => step?.attempts.at(-1)?.startedAt === finishedAt,
  );
  return { runTimeMs: finishedAt - at, endsWithAction };
}
