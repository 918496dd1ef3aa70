// Work that a caller can make long, and that would make timers late on their thread. A task takes and gives JSON,
// reads nothing else, and may throw `InvalidInput`. Its code is loaded on first use, so that the thread starts quickly.
import { answerCheck, dayListsFrom, type PlainDayLists } from "../core/automation/check-request.ts";
import type { DayLists } from "../core/days/day-lists.ts";
import { dayUsesOfQuestion } from "../core/days/day-lists.ts";
import { parseJson, stringifyJson } from "../core/json-text.ts";
import { InvalidInput, type Problem } from "../core/problem.ts";
import type { Instant } from "../core/time/units.ts";

interface Question {
  request: unknown;
  now: Instant;
  dayLists: PlainDayLists;
}

function question<Answer>(
  answer: (request: unknown, now: Instant, dayLists: DayLists) => Answer,
): (asked: Question) => Promise<Answer> {
  return async ({ request, now, dayLists }) =>
    answer(request, now, await dayListsFrom(dayLists, dayUsesOfQuestion(request)));
}

const TASKS = {
  check: async () => answerCheck,
  next: async () => question((await import("../core/foresight/next.ts")).answerNext),
  preview: async () => question((await import("../core/foresight/preview.ts")).answerPreview),
  forecast: async () => question((await import("../core/foresight/forecast.ts")).answerForecast),
  prepareStepTrial: async () => {
    const { prepareStepTrial } = await import("../core/foresight/step-trial.ts");
    return ({ id, ...asked }: Question & { id: string }) =>
      question((request, now, dayLists) => prepareStepTrial(request, id, now, dayLists))(asked);
  },
  planRun: async () => (await import("../core/foresight/plan.ts")).answerPlan,
  planSchedules: async () => (await import("../core/schedule/requests.ts")).answerPlans,
  listOccurrences: async () => (await import("../core/schedule/requests.ts")).answerOccurrences,
  countOccurrences: async () => (await import("../core/schedule/requests.ts")).answerCounts,
  readText: async () => (await import("./texts.ts")).readText,
  keepComments: async () => (await import("./texts.ts")).keepComments,
  compare: async () => (await import("./texts.ts")).compare,
  readCalendar: async () => (await import("./calendar.ts")).readCalendar,
};

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

/** Input and result cross as text. A structured clone is slower, and would lose the class of long numbers. */
export interface Order {
  name: TaskName;
  input: string;
}

export type Outcome = { result: string } | { problems: Problem[] };

export async function performTask({ name, input }: Order): Promise<Outcome> {
  try {
    const task = await TASKS[name]();
    return { result: stringifyJson(await task(parseJson<never>(input))) };
  } catch (error) {
    if (error instanceof InvalidInput) return { problems: error.problems };
    throw error;
  }
}
