import { z } from "zod";
import { readParts } from "../automation/check.ts";
import { type DayLists, NO_DAY_LISTS } from "../days/day-lists.ts";
import { isObject, type JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { refuseAt } from "../problem.ts";
import { instantView } from "../run/view.ts";
import { forecastTicks } from "../schedule/forecast.ts";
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
import { previewedLength, type RunLength } from "./run-length.ts";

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
  run_time: z
    .string()
    .describe("How long each run is taken to last. If that is a guess, `problems` has `run_time_unknown`."),
  ticks: z.array(occurrenceView.extend({ outcome: z.enum(TICK_OUTCOMES) })),
  notes: z.array(z.object({ code: z.string(), at: instantView, message: z.string() })),
  problems: warningsView,
});
export type ForecastView = z.output<typeof forecastView>;

type Note = Surprise | Reason;

export function answerForecast(request: unknown, now: Instant, dayLists: DayLists = NO_DAY_LISTS): ForecastView {
  const { automation, options, problems } = readQuestion(forecastRequest, request, now, dayLists);
  const { from, to, run_time, outages = [], pauses = [] } = options;
  if (to < from) refuseAt(["to"], "invalid_field", "The period ends before it starts. Swap its ends.");
  const schedule = scheduleOf(automation);
  const { doubt, ...shape }: RunLength =
    run_time === undefined
      ? previewedLength(automation, readParts(options.automation as JsonObject).flow, {
          at: firstOccurrence(schedule, from) ?? from,
          vars: options.vars,
          dayLists,
        })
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
    problems: doubt ? [...problems, doubt] : problems,
  };
}
