import { branch } from "./branch.ts";
import { delay } from "./delay.ts";
import { fail } from "./fail.ts";
import { http } from "./http/http.ts";
import { log } from "./log.ts";
import { set } from "./set.ts";
import type { StepType } from "./step.ts";

export const STEP_TYPES: readonly StepType[] = [delay, branch, set, log, fail, http];
