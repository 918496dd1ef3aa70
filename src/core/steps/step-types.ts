import { branch } from "./branch.ts";
import { delay } from "./delay.ts";
import { email } from "./email/email.ts";
import { emit } from "./emit.ts";
import { fail } from "./fail.ts";
import { http } from "./http/http.ts";
import { log } from "./log.ts";
import { set } from "./set.ts";
import { sms } from "./sms.ts";
import type { StepType } from "./step.ts";
import { wait } from "./wait.ts";

export const STEP_TYPES: readonly StepType[] = [delay, wait, branch, set, log, fail, emit, http, email, sms];
