import type { Choices, Question } from "../core/days/file-choices.ts";
import type { Instant } from "../core/time/units.ts";
import { type CalendarFile, readCalendarFile } from "../document/calendar/read.ts";
import { CalendarFault, OpenQuestion } from "../document/calendar/reading.ts";

type Reading =
  | { file: CalendarFile }
  | { fault: { code: string; message: string; line: number | undefined; question: Question | undefined } };

export function readCalendar({ base64, now, choices }: { base64: string; now: Instant; choices: Choices }): Reading {
  try {
    return { file: readCalendarFile(Buffer.from(base64, "base64"), now, choices) };
  } catch (error) {
    if (!(error instanceof CalendarFault)) throw error;
    const { code, message, line } = error;
    return { fault: { code, message, line, question: error instanceof OpenQuestion ? error.question : undefined } };
  }
}
