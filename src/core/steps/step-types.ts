import { branch } from "./branch.ts";
import { call } from "./call.ts";
import { collect } from "./collect.ts";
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

/** In the order in which the editor offers them. */
export const STEP_TYPES: readonly StepType[] = [
  delay,
  wait,
  collect,
  branch,
  email,
  sms,
  http,
  call,
  emit,
  set,
  log,
  fail,
];

export function findStepType(type: string): StepType | undefined {
  return STEP_TYPES.find((each) => each.type === type);
}
