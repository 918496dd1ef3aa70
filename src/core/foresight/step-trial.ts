// A test sends one step for real. A preview's run is taken as far as that step's first attempt.
import { z } from "zod";
import type { DayLists } from "../days/day-lists.ts";
import { packJson } from "../expression/values.ts";
import type { Json, JsonObject } from "../json.ts";
import { isObject } from "../json.ts";
import { credentialsOf } from "../masking/run-credentials.ts";
import { refuseAt } from "../problem.ts";
import { rehearse } from "../run/rehearse.ts";
import type { Run, StepRecord } from "../run/run.ts";
import { isActive } from "../run/run.ts";
import type { RunView } from "../run/view.ts";
import { viewRun } from "../run/view.ts";
import type { ActionResult } from "../steps/action.ts";
import type { Instant } from "../time/units.ts";
import { quote, suggest } from "../wording.ts";
import { previewRequest, readPreview } from "./preview.ts";

export const stepTrialRequest = previewRequest.extend({
  step: z.string().describe("The id of the action to send. The actions before it are supposed, as in a preview."),
});

export const stepTrialView = z.object({
  succeeded: z.boolean(),
  input: z.unknown().describe("What was sent, with secrets and credentials masked."),
  output: z.unknown().describe("The answer, masked likewise, or null."),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  is_outcome_unknown: z.boolean().describe("It failed, but may have taken effect."),
});
export type StepTrialView = z.output<typeof stepTrialView>;

export interface StepTrial {
  definition: JsonObject;
  /** Its attempt at the step has begun. */
  run: Run;
  history: StepRecord[];
}

/** `id` stands for the run's, and so makes the idempotency key the test's own. */
export function prepareStepTrial(request: unknown, id: string, now: Instant, dayLists: DayLists): StepTrial {
  const { automation, options, rehearsal } = readPreview(stepTrialRequest, request, now, dayLists);
  const { step } = options;
  if (!automation.steps.get(step)?.action) {
    const actions = [...automation.steps.values()].filter(({ action }) => action).map((each) => each.id);
    refuseAt(["step"], "unknown_step", `There is no action ${quote(step)}. ${suggest(step, actions)}`.trimEnd());
  }
  const { run, history } = rehearse(automation, { ...rehearsal, stop: { step, runId: id } });
  if (!isActive(run)) refuseAt(["step"], "step_not_reached", whyNotSent(viewRun(run, history), step));
  run.progress.outputs = withListsInside(run, history);
  return { definition: options.automation as JsonObject, run, history };
}

/** For a preview's run that made no attempt at the step. */
export function whyNotSent({ steps, error }: Pick<RunView, "steps" | "error">, step: string): string {
  const own = steps.find(({ id }) => id === step)?.error;
  if (own) return `With the preview's data, ${quote(step)} fails before it sends anything. ${own.message}`;
  const fix = error?.message ?? "Change the data, results or events that the preview supposes.";
  return `With the preview's data, the run does not come to send ${quote(step)}. ${fix}`;
}

/** A real run's long lists are read from the store as its secrets are put in, and a test has nothing there. */
function withListsInside({ progress }: Run, history: StepRecord[]): [string, Json][] {
  return progress.outputs.map(([id, packed]) => {
    const { list, output } = history.findLast((record) => record.id === id) ?? {};
    if (!list || !isObject(packed) || !isObject(output)) return [id, packed];
    return [
      id,
      { ...packed, map: { ...(packed.map as JsonObject), [list.field]: packJson(output[list.field] ?? []) } },
    ];
  });
}

export function viewStepTrial({ run, history }: StepTrial, result: ActionResult): StepTrialView {
  const interrupted = { code: "interrupted", message: "The server stopped before the answer came." };
  const { outcome } = result;
  const output = outcome === "interrupted" ? null : (result.output ?? null);
  const error = outcome === "succeeded" ? null : outcome === "failed" ? result.error : interrupted;
  const record = { ...(run.progress.step as StepRecord), output, error };
  const credentials = credentialsOf(run, [...history, record]);
  return {
    succeeded: outcome === "succeeded",
    input: credentials.mask(record.input),
    output: credentials.mask(output),
    error: credentials.mask(error),
    is_outcome_unknown: outcome === "interrupted" || (outcome === "failed" && result.unknownLimit !== undefined),
  };
}
