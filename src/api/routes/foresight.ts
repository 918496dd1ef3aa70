import { z } from "zod";
import { checkAutomation } from "../../core/automation/check.ts";
import { type Almanac, dayUsesIn } from "../../core/days/almanac.ts";
import { answerForecast, forecastRequest, forecastView } from "../../core/foresight/forecast.ts";
import { answerNext, nextRequest, nextView } from "../../core/foresight/next.ts";
import { answerPreview, previewRequest, previewView } from "../../core/foresight/preview.ts";
import { automationField } from "../../core/foresight/question.ts";
import { isObject } from "../../core/json.ts";
import type { Problem } from "../../core/problem.ts";
import { problemView } from "../../core/schema/problem-view.ts";
import type { Instant } from "../../core/time/units.ts";
import { Almanacs } from "../../engine/almanacs.ts";
import { inventoryOf } from "../../engine/resources.ts";
import { varsOf } from "../../engine/variables.ts";
import type { Reads } from "../../store/store.ts";
import { documentedAs, REQUEST_BYTES } from "../bodies.ts";
import type { App, Services } from "../services.ts";

type Answer = (request: unknown, now: Instant, almanac: Almanac, read: Reads, workspaceId: number) => unknown;

const QUESTIONS = [
  {
    name: "check",
    summary: "Find what publishing would report",
    request: z.object({ automation: automationField }),
    view: z.object({ problems: z.array(problemView) }),
    answer: answerCheck,
  },
  {
    name: "next",
    summary: "List a schedule's next occurrences",
    request: nextRequest,
    view: nextView,
    answer: answerNext,
  },
  {
    name: "preview",
    summary: "Take one run to its end on a simulated clock",
    request: previewRequest,
    view: previewView,
    answer: withVars(answerPreview),
  },
  {
    name: "forecast",
    summary: "Tell each tick's outcome over a period",
    request: forecastRequest,
    view: forecastView,
    answer: withVars(answerForecast),
  },
];

export function foresightRoutes(app: App, { clock, store: { read } }: Services): void {
  for (const { name, summary, request, view, answer } of QUESTIONS) {
    const schema = {
      operationId: name,
      summary,
      tags: ["foresight"],
      body: documentedAs(request),
      response: { 200: view as z.ZodType },
    };
    app.post(
      `/v1/${name}`,
      { config: { permission: "read" }, bodyLimit: REQUEST_BYTES.withAutomation, schema },
      async ({ body, workspaceId }) => {
        const question = wrapped(body);
        const almanac = await new Almanacs(read).of(workspaceId, dayUsesIn(isObject(question) && question.automation));
        return answer(question, clock.now(), almanac, read, workspaceId);
      },
    );
  }
}

/** A file alone will do for a question that needs nothing else. */
function wrapped(body: unknown): unknown {
  const isFile =
    isObject(body) && body.automation === undefined && (body.trigger ?? body.steps ?? body.name) !== undefined;
  return isFile ? { automation: body } : body;
}

/** The workspace's variables hold, but for those that the request gives. */
function withVars(answer: (request: unknown, now: Instant, almanac: Almanac) => unknown): Answer {
  return async (request, now, almanac, read, workspaceId) => {
    const given = isObject(request) ? (request.vars ?? {}) : undefined;
    if (!isObject(request) || !isObject(given)) return answer(request, now, almanac);
    return answer({ ...request, vars: { ...(await varsOf(read, workspaceId)), ...given } }, now, almanac);
  };
}

async function answerCheck(
  request: unknown,
  now: Instant,
  almanac: Almanac,
  read: Reads,
  workspaceId: number,
): Promise<{ problems: Problem[] }> {
  const inventory = await inventoryOf(read, workspaceId);
  return {
    problems: checkAutomation(isObject(request) ? request.automation : request, now, inventory, almanac).problems,
  };
}
