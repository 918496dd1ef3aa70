// Checks what a post claims. The providers' own libraries do not serve here, since they read the machine's own clock.

import { createHash, createHmac, createPublicKey, createVerify, type KeyObject, timingSafeEqual } from "node:crypto";
import type { Claim } from "../../core/sources/schemes.ts";
import type { Instant } from "../../core/time/units.ts";
import { MINUTE, SECOND } from "../../core/time/units.ts";
import { HttpFailure } from "../failures.ts";

const TOLERANCE_MS = 5 * MINUTE;
export const NO_PUBLIC_KEY = "is not an ECDSA public key. Copy the verification key whole.";

/** Whether one form of the body is signed with the secret. */
export function isSigned(claim: Claim, secret: string, bodies: Buffer[]): boolean {
  const { algorithm = "hmac-sha256", hasEncodedKey, encoding } = claim;
  const signatures = claim.signatures.map((signature) => Buffer.from(signature, encoding));
  const messages = messagesOf(claim, bodies);
  if (algorithm === "ecdsa-sha256") {
    const key = publicKeyOf(secret);
    if (!key) throw new HttpFailure(503, "invalid_secret", `The source's secret ${NO_PUBLIC_KEY}`);
    return messages.some((message) =>
      signatures.some((each) => createVerify("sha256").update(message).verify(key, each)),
    );
  }
  const key = hasEncodedKey ? Buffer.from(secret.replace(/^whsec_/, ""), "base64") : Buffer.from(secret);
  // A secret with no base64 in it would leave an empty key, with which anyone can sign.
  if (key.length === 0) return false;
  const hash = algorithm === "hmac-sha1" ? "sha1" : "sha256";
  return isAnyEqual(
    signatures,
    messages.map((message) => createHmac(hash, key).update(message).digest()),
  );
}

export function isTimely({ timestamp }: Claim, receivedAt: Instant): boolean {
  return timestamp === undefined || Math.abs(receivedAt - Number(timestamp) * SECOND) <= TOLERANCE_MS;
}

export function isAnyEqual(given: Buffer[], expected: Buffer[]): boolean {
  return given.some((one) => expected.some((other) => one.length === other.length && timingSafeEqual(one, other)));
}

export function sha256Of(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

function messagesOf({ signed }: Claim, bodies: Buffer[]): Buffer[] {
  if ("prefix" in signed) return bodies.map((body) => Buffer.concat([Buffer.from(signed.prefix), body]));
  const { texts, bodySha256 } = signed;
  const isSameBody = bodySha256 === undefined || bodies.some((body) => sha256Of(body) === bodySha256);
  return isSameBody ? texts.map((text) => Buffer.from(text)) : [];
}

/** Takes an ECDSA key as bare base64, or as PEM. */
export function publicKeyOf(secret: string): KeyObject | undefined {
  try {
    const key = Buffer.from(secret.replace(/-----[^-]+-----/g, ""), "base64");
    const publicKey = createPublicKey({ key, format: "der", type: "spki" });
    return publicKey.asymmetricKeyType === "ec" ? publicKey : undefined;
  } catch {
    return undefined;
  }
}
