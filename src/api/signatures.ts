// The standardwebhooks package signs what Belfry sends. It does not verify here, since it reads the machine's own clock.
import { createHmac, timingSafeEqual } from "node:crypto";
import type { Source } from "../core/event/source.ts";
import { type Instant, MINUTE, SECOND } from "../core/time/units.ts";
import { HttpFailure } from "./failures.ts";

const TOLERANCE_MS = 5 * MINUTE;

type Signature = NonNullable<Source["signature"]>;

/** Throws unless the body is signed with the secret. */
export function verifySignature(
  { scheme, header = "" }: Signature,
  secret: string,
  headers: Record<string, string>,
  body: Buffer,
  now: Instant,
): void {
  const needed = (name: string): string => {
    const value = headers[name.toLowerCase()];
    if (value) return value;
    throw new HttpFailure(
      401,
      "invalid_signature",
      `The post has no ${name} header, and this source takes only signed posts.`,
    );
  };
  if (scheme === "hmac_sha256") {
    const given = needed(header).replace(/^sha256=/i, "");
    assertAnyEqual(
      [Buffer.from(given, /^[\da-f]{64}$/i.test(given) ? "hex" : "base64")],
      createHmac("sha256", secret).update(body).digest(),
    );
    return;
  }
  const [id, timestamp, signatures] = [needed("webhook-id"), needed("webhook-timestamp"), needed("webhook-signature")];
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const given = signatures
    .split(" ")
    .flatMap((each) => (each.startsWith("v1,") ? [Buffer.from(each.slice(3), "base64")] : []));
  // A secret with no base64 in it would leave an empty key, with which anyone can sign.
  assertAnyEqual(
    key.length > 0 ? given : [],
    createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest(),
  );
  if (!(Math.abs(now - Number(timestamp) * SECOND) <= TOLERANCE_MS)) {
    throw new HttpFailure(
      401,
      "stale_signature",
      "The signed timestamp is more than 5 minutes from this server's time.",
    );
  }
}

function assertAnyEqual(given: Buffer[], expected: Buffer): void {
  if (given.some((each) => each.length === expected.length && timingSafeEqual(each, expected))) return;
  throw new HttpFailure(
    401,
    "invalid_signature",
    "The signature does not match. Check that both sides have the same secret.",
  );
}
