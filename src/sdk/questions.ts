// Answers as the server does, with the caller's calendars in place of a workspace's.
import { z } from "zod";
import { listedDays, toCalendar } from "../core/days/calendar.ts";
import { type DayLists, dayUsesOfQuestion, holidaysFor } from "../core/days/day-lists.ts";
import { answerForecast, type ForecastView } from "../core/foresight/forecast.ts";
import { answerPreview, type PreviewView } from "../core/foresight/preview.ts";
import { InvalidInput } from "../core/problem.ts";
import { timestamp } from "../core/schema/fields.ts";
import { validate, validOrThrow } from "../core/schema/validate.ts";
import type { Instant } from "../core/time/units.ts";
import { refusal } from "./input.ts";

const HOW_TO_ADD = 'Give its days in the option "calendars".';
const workspace = z.object({ calendars: z.record(z.string(), listedDays).optional() });

type Request = Record<string, unknown>;

export function askPreview(request: Request): Promise<PreviewView> {
  return ask(answerPreview, request, request.at);
}

export function askForecast(request: Request): Promise<ForecastView> {
  return ask(answerForecast, request, request.from);
}

async function ask<Answer>(
  answer: (request: unknown, now: Instant, dayLists: DayLists) => Answer,
  { calendars, ...request }: Request,
  start: unknown,
): Promise<Answer> {
  // The warnings too are those of the simulated time, so that a user's test gives the same result every year.
  const startsAt = validate(timestamp, start).value;
  const now = startsAt === undefined ? Date.now() : startsAt - 1;
  try {
    const given = Object.entries(validOrThrow(workspace, { calendars }).calendars ?? {});
    return answer(request, now, {
      holidays: await holidaysFor(dayUsesOfQuestion(request)),
      calendars: new Map(given.map(([name, days]) => [name, toCalendar(days)])),
      calendarNames: given.map(([name]) => name),
      howToAdd: HOW_TO_ADD,
    });
  } catch (error) {
    throw error instanceof InvalidInput ? refusal(error.problems) : error;
  }
}
