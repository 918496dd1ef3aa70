import type { Change } from "../access/audit.ts";
import type { StepTrial, StepTrialView } from "../core/foresight/step-trial.ts";
import { credentialsOf } from "../core/masking/run-credentials.ts";
import type { StepRecord } from "../core/run/run.ts";
import type { ActionType } from "../core/steps/action-type.ts";
import type { StepType } from "../core/steps/step.ts";
import { findStepType } from "../core/steps/step-types.ts";
import { shorten } from "../core/wording.ts";
import type { StepTrialAudit } from "../engine/runs/step-trials.ts";
import type { RouteAudit } from "./audit.ts";

const LONGEST_DESCRIPTION = 300;

/** The draft may never be saved, so the entry itself says where the test went. */
export function auditOfStepTrial(audit: RouteAudit, { run, history }: StepTrial): StepTrialAudit {
  const { id: step, type, input } = run.progress.step as StepRecord;
  const { action } = findStepType(type) as StepType;
  const { what, brief = what } = (action as ActionType).describe(credentialsOf(run, history).mask(input));
  const target = run.automation;
  return {
    begun: audit(() => [{ target, details: { step, type, sends: shorten(brief, LONGEST_DESCRIPTION) } }]),
    done: audit(({ error }: StepTrialView): Change[] => [
      error
        ? { action: "step.test_failed", target, details: { step, error: error.message } }
        : { action: "step.test_succeeded", target, details: { step } },
    ]),
  };
}
