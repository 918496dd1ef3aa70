import type { FORESIGHT_ROUTES } from "../../contract/routes/foresight.ts";
import { dayUsesOfQuestion } from "../../core/days/day-lists.ts";
import { isObject } from "../../core/json.ts";
import { withCalled } from "../../engine/automations/called.ts";
import { Checker, calendarsNamedIn } from "../../engine/automations/checker.ts";
import { CalendarLoader } from "../../engine/resources/calendar-loader.ts";
import { varsOf } from "../../engine/resources/variables.ts";
import type { TaskInput } from "../../tasks/tasks.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { auditOfStepTrial } from "../step-trial-audit.ts";
import { checkBy, tasksOf } from "../tasks.ts";

export function foresightHandlers({
  engine,
  clock,
  tasks,
  publicUrl,
  store: { read },
}: Services): Handlers<typeof FORESIGHT_ROUTES> {
  async function questionOf(workspaceId: number, request: unknown): Promise<TaskInput<"next">> {
    return {
      request,
      now: clock.now(),
      dayLists: await calendarsNamedIn(dayUsesOfQuestion(request), new CalendarLoader(read), workspaceId),
    };
  }

  /** The workspace's variables hold, but for those that the request gives. */
  async function withVars(workspaceId: number, question: unknown): Promise<unknown> {
    const given = isObject(question) ? (question.vars ?? {}) : undefined;
    if (!isObject(question) || !isObject(given)) return question;
    return { ...question, vars: { ...(await varsOf(read, workspaceId)), ...given } };
  }

  function withPublicUrl(question: unknown): unknown {
    return isObject(question) && publicUrl !== undefined ? { public_url: publicUrl, ...question } : question;
  }

  async function withLiveCalled(workspaceId: number, question: unknown): Promise<unknown> {
    const given = isObject(question) ? (question.called ?? []) : undefined;
    if (!isObject(question) || !Array.isArray(given)) return question;
    const definitions: unknown[] = [question.automation, ...given];
    const reached = [...(await withCalled(read, workspaceId, definitions)).values()];
    return { ...question, called: [...given, ...reached.filter((each) => !definitions.includes(each))] };
  }

  return {
    check: async ({ workspaceId, caller, body }) => {
      const question = wrapped(body);
      const inventory = await engine.inventoryOf(workspaceId);
      const checker = new Checker(read, workspaceId, inventory, checkBy(tasksOf(tasks, { caller })));
      const { problems } = await checker.check(isObject(question) ? question.automation : question, clock.now());
      return { problems };
    },

    next: async ({ workspaceId, caller, body }) =>
      tasksOf(tasks, { caller })("next", await questionOf(workspaceId, wrapped(body))),

    preview: async ({ workspaceId, caller, body }) => {
      const question = await withLiveCalled(workspaceId, await withVars(workspaceId, withPublicUrl(wrapped(body))));
      return tasksOf(tasks, { caller })("preview", await questionOf(workspaceId, question));
    },

    testStep: async ({ workspaceId, caller, body, audit }) => {
      const question = await withLiveCalled(workspaceId, await withVars(workspaceId, withPublicUrl(body)));
      const asked = { ...(await questionOf(workspaceId, question)), id: engine.stepTrials.newId() };
      const trial = (await tasksOf(tasks, { caller })("prepareStepTrial", asked)).parse();
      return engine.stepTrials.send(workspaceId, trial, auditOfStepTrial(audit, trial));
    },

    forecast: async ({ workspaceId, caller, body }) =>
      tasksOf(tasks, { caller })("forecast", await questionOf(workspaceId, await withVars(workspaceId, wrapped(body)))),
  };
}

/** A file alone will do for a question that needs nothing else. */
function wrapped(body: unknown): unknown {
  const isFile =
    isObject(body) && body.automation === undefined && (body.trigger ?? body.steps ?? body.name) !== undefined;
  return isFile ? { automation: body } : body;
}
