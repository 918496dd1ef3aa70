import type { BelfryClient } from "../../client/client.ts";
import type { StepTrialView } from "../../core/foresight/step-trial.ts";
import { callServer } from "../call-server.ts";
import { valueLines } from "../display/value-lines.ts";
import { Refused } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import type { Line } from "../output.ts";
import { report, styled } from "../output.ts";
import type { SupposingFlags } from "../preview-question.ts";
import { readPreviewQuestion } from "../preview-question.ts";
import { assertReadable } from "../source-file.ts";
export async function testStep(files: string[], flags: ServerFlags & SupposingFlags & { step: string }): Promise<void> {
  const { source, request, origins } = await readPreviewQuestion(files, flags);
  assertReadable([source, ...Object.values(origins).filter((origin) => typeof origin !== "string")]);
  const question = { ...request, automation: source?.value, step: flags.step } as Parameters<
    BelfryClient["testStep"]
  >[0];
  const trial = await callServer(flags, (client) => client.testStep(question), { ...origins, step: "--step" }).catch(
    (error: unknown) => {
      if (!(error instanceof Refused) || source === undefined) throw error;
      throw new Refused(error.findings.map((each) => ((each.file ?? each.flag) ? each : source.place(each))));
    },
  );
  if (!trial.succeeded) process.exitCode = 1;
  report(flags, trial, () => [
    verdictOn(flags.step, trial),
    "Input:",
    ...valueLines(trial.input),
    ...(trial.output === null ? [] : ["Answer:", ...valueLines(trial.output)]),
  ]);
}

function verdictOn(step: string, { error, is_outcome_unknown }: StepTrialView): Line {
  if (error === null) return styled("green", `Sent ${step} for real.`);
  const how = is_outcome_unknown ? "failed, but may have taken effect" : "failed";
  return styled("red", `The test of ${step} ${how}: ${error.message}`);
}
