import type { ActionResult } from "../core/steps/action.ts";

export function finalFailure(code: string, message: string): ActionResult {
  return { outcome: "failed", error: { code, message }, isRetryable: false };
}

export function retryableFailure(code: string, message: string): ActionResult {
  return { outcome: "failed", error: { code, message }, isRetryable: true };
}
