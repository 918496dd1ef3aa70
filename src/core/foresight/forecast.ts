import { z } from "zod";
import type { Automation } from "../automation/automation.ts";
import { type Almanac, NO_ALMANAC } from "../days/almanac.ts";
import { isObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { refuseAt } from "../problem.ts";
import { type Rehearsal, rehearse } from "../run/rehearse.ts";
import { instantView } from "../run/view.ts";
import { forecastTicks, type Suppositions } from "../schedule/forecast.ts";
import { firstOccurrence } from "../schedule/occurrences.ts";
import { boundsMet, exceptionsMet, type Reason } from "../schedule/reasons.ts";
import { clockChangesMet, type Surprise, shortMonthsMet } from "../schedule/surprises.ts";
import { TICK_OUTCOMES } from "../schedule/tick.ts";
import { duration, field, timestamp } from "../schema/fields.ts";
import { warningsView } from "../schema/problem-view.ts";
import { invalidField } from "../schema/readers.ts";
import { formatDuration } from "../time/duration.ts";
import { formatInstant, parseTimestamp } from "../time/timestamp.ts";
import type { Instant, Period } from "../time/units.ts";
import { quote } from "../wording.ts";
import { automationField, occurrenceView, readQuestion, scheduleOf, varsField, viewOccurrence } from "./question.ts";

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
  vars: varsField.optional().describe("For the preview that gives the run time."),
});

export const forecastView = z.object({
  description: z.string(),
  timezone: z.string(),
  run_time: z.string(),
  ticks: z.array(occurrenceView.extend({ outcome: z.enum(TICK_OUTCOMES) })),
  notes: z.array(z.object({ code: z.string(), at: instantView, message: z.string() })),
  problems: warningsView,
});
export type ForecastView = z.output<typeof forecastView>;

type Note = Surprise | Reason;
type RunShape = Pick<Suppositions, "runTimeMs" | "endsWithAction">;

export function answerForecast(request: unknown, now: Instant, almanac: Almanac = NO_ALMANAC): ForecastView {
  const { automation, options, problems } = readQuestion(forecastRequest, request, now, almanac);
  const { from, to, run_time, outages = [], pauses = [] } = options;
  if (to < from) refuseAt(["to"], "invalid_field", "The period ends before it starts. Swap its ends.");
  const schedule = scheduleOf(automation);
  const shape: RunShape =
    run_time === undefined
      ? previewedShape(automation, { at: firstOccurrence(schedule, from) ?? from, vars: options.vars, almanac })
      : { runTimeMs: Math.min(run_time, automation.timeLimitMs), endsWithAction: false };
  // Ticks have no key, so a policy of skipping runs with one key skips them too.
  const overlap = automation.overlap === "skip" ? "skip" : schedule.overlap;
  const ticks = forecastTicks(
    { ...schedule, overlap },
    { from, to, outages, pauses, timeLimitMs: automation.timeLimitMs, ...shape },
  );
  const notes = [clockChangesMet, shortMonthsMet, exceptionsMet, boundsMet].flatMap((find): Note[] =>
    find(schedule, options),
  );
  return {
    description: schedule.description,
    timezone: schedule.zone.name,
    run_time: formatDuration(shape.runTimeMs),
    ticks: ticks.map(({ at, outcome }) => ({ ...viewOccurrence(schedule, at), outcome })),
    notes: notes.sort((a, b) => a.at - b.at).map((note) => ({ ...note, at: formatInstant(note.at) })),
    problems,
  };
}

function previewedShape(automation: Automation, rehearsal: Rehearsal): RunShape {
  const { run, history } = rehearse(automation, rehearsal);
  const finishedAt = run.finishedAt as Instant;
  const endsWithAction = [...history, run.progress.step].some(
    (step) => step?.attempts.at(-1)?.startedAt === finishedAt,
  );
  return { runTimeMs: finishedAt - rehearsal.at, endsWithAction };
}
