import type { CALENDAR_FILE_ROUTES } from "../../contract/routes/calendars.ts";
import { howToAnswer, type Spelling } from "../../core/days/file-choices.ts";
import { HttpFailure } from "../failures.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { tasksOf } from "../tasks.ts";

const inQuery: Spelling = (option, value = "true") => `${option}=${encodeURIComponent(value).replace("%3D", "=")}`;

export function calendarFileHandlers({ clock, tasks }: Services): Handlers<typeof CALENDAR_FILE_ROUTES> {
  return {
    readCalendar: async ({ body, query, caller }) => {
      const file = { base64: body.toString("base64"), now: clock.now(), choices: query };
      const answer = (await tasksOf(tasks, { caller })("readCalendar", file)).parse();
      if ("file" in answer) return answer.file;
      const { code, message, line, question } = answer.fault;
      const sentences = [line && `Line ${line}:`, message, question && howToAnswer(question, inQuery)];
      throw new HttpFailure(422, code, sentences.filter(Boolean).join(" "), question && { question });
    },
  };
}
