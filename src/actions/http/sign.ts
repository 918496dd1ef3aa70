import { Webhook } from "standardwebhooks";
import { InvalidValue } from "../../core/problem.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { Hop } from "./hop.ts";

/** A Standard Webhooks signature. Each attempt has its own time, since a receiver refuses an old one. */
export function signed(hop: Hop, secret: string, now: Instant): Hop {
  const { headers, body } = hop;
  const signature = signerFor(secret).sign(headers["webhook-id"] as string, new Date(now), body ?? "");
  const timestamp = String(Math.floor(now / SECOND));
  return { ...hop, headers: { ...headers, "webhook-timestamp": timestamp, "webhook-signature": signature } };
}

function signerFor(secret: string): Webhook {
  try {
    return new Webhook(secret);
  } catch {
    const fix = 'Make one with: echo "whsec_$(openssl rand -base64 32)"';
    throw new InvalidValue("invalid_secret", `A secret that signs is "whsec_" and a key in base64. ${fix}`);
  }
}
