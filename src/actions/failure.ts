import type { ActionResult } from "../core/steps/action.ts";

export function finalFailure(code: string, message: string): ActionResult {
  return { outcome: "failed", error: { code, message }, isRetryable: false };
}

export function retryableFailure(code: string, message: string): ActionResult {
  return { outcome: "failed", error: { code, message }, isRetryable: true };
}

/** The request may have taken effect. `unknownLimit` is one of UNKNOWN_LIMIT. */
export function unknownOutcome(code: string, message: string, unknownLimit: number): ActionResult {
  return { outcome: "failed", error: { code, message }, isRetryable: true, unknownLimit };
}

export function certificateRefused(host: string, reason: string): string {
  const fix = "Correct the certificate, or trust a private authority with NODE_EXTRA_CA_CERTS.";
  return `The TLS certificate of ${host} was not accepted (${reason}). ${fix}`;
}
