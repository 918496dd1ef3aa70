// Decides whether a request comes from the source's sender, and says why not.

import { PROVIDERS, recogniseProvider } from "../../core/sources/providers.ts";
import type { Scheme } from "../../core/sources/schemes.ts";
import { bodyHmac, standardWebhooks } from "../../core/sources/schemes.ts";
import type { Source } from "../../core/sources/source.ts";
import { providerOf } from "../../core/sources/source.ts";
import type { Arrival } from "../../engine/resources/kept-posts.ts";
import { HttpFailure } from "../failures.ts";
import { queryOf } from "./arrival.ts";
import { readJsonOrForm } from "./post-body.ts";
import type { Receiver } from "./receiver.ts";
import { isSigned, isTimely, sha256Of } from "./signatures.ts";
import { digestsOfToken, isToken, tokenHeaderOf } from "./tokens.ts";

/** Throws unless the post was good when it came. */
export function verifyPost(receiver: Receiver, arrival: Arrival, unpacked: Buffer): void {
  const { source } = receiver;
  const tokenHeader = tokenHeaderOf(source);
  if (tokenHeader) verifyToken(arrival, tokenHeader, present(receiver.secret));
  else if (source.provider || source.signature) verifySignature(receiver, arrival, unpacked);
}

function verifySignature(receiver: Receiver, arrival: Arrival, unpacked: Buffer): void {
  const { source } = receiver;
  const secret = present(receiver.secret);
  const scheme = schemeOf(source);
  const refuse = (fault: string, advice = ""): never => {
    const message = `${fault} ${formatAdvice(source, scheme, arrival) ?? advice}`;
    throw new HttpFailure(401, "invalid_signature", message.trim());
  };
  const { headers, origin, urlEnd, body } = arrival;
  const origins = [...new Set([receiver.publicUrl ?? origin, origin])];
  const claim = scheme.read({
    headers,
    query: queryOf(arrival),
    header: (...names) =>
      names.map((name) => headers[name.toLowerCase()]).find(Boolean) ??
      refuse(`The post has no ${names[0]} header, and this source takes only signed posts.`),
    urls: origins.map((each) => `${each}/v1/hooks/${receiver.stored.token}${urlEnd}`),
    fields: () => readJsonOrForm(unpacked, headers["content-type"] ?? ""),
  });
  // A sender may sign before it compresses, or after.
  if (!isSigned(claim, secret, [...new Set([body ?? unpacked, unpacked])])) {
    const address = "texts" in claim.signed ? `, and that the address starts with ${origins[0]} (--public-url)` : "";
    refuse("The signature does not match.", `Check that both sides have the same secret${address}.`);
  }
  if (!isTimely(claim, arrival.receivedAt))
    throw new HttpFailure(
      401,
      "stale_signature",
      "The signed timestamp is more than 5 minutes from this server's time.",
    );
}

/** A GET has no body to sign, so it is checked only where the provider sends a token with it. */
export function verifyHandshake({ source, verifyToken }: Receiver, arrival: Arrival): void {
  const parameter = providerOf(source)?.verifyTokenParameter;
  if (parameter === undefined || isToken([sha256Of(String(queryOf(arrival)[parameter] ?? ""))], present(verifyToken)))
    return;
  throw new HttpFailure(403, "invalid_token", `${parameter} is not the secret that the source names in verify_token.`);
}

function verifyToken({ headers, tokenDigests }: Arrival, header: string, secret: string): void {
  if (!Object.hasOwn(headers, header))
    throw new HttpFailure(
      401,
      "invalid_token",
      `The post has no ${header} header, in which this source needs its token.`,
    );
  const digests = Object.hasOwn(tokenDigests, header) ? tokenDigests[header] : undefined;
  if (isToken(digests ?? digestsOfToken(headers[header] as string), secret)) return;
  const advice = 'For a basic login, the secret is "user:password".';
  throw new HttpFailure(401, "invalid_token", `The ${header} header does not hold the source's secret. ${advice}`);
}

function present(secret: string | undefined): string {
  if (secret) return secret;
  throw new HttpFailure(503, "unknown_secret", "The secret that this source checks signatures with is missing.");
}

function schemeOf(source: Source): Scheme {
  const header = source.signature?.header;
  return providerOf(source)?.scheme ?? (header === undefined ? standardWebhooks : bodyHmac(header));
}

/** Nothing unless the post is signed as a provider does that the source does not name. */
function formatAdvice(source: Source, scheme: Scheme, { headers }: Arrival): string | undefined {
  const name = recogniseProvider(headers);
  const hasOwnHeader = scheme.headers.some((header) => Object.hasOwn(headers, header.toLowerCase()));
  if (name === undefined || (hasOwnHeader && (source.provider || scheme === standardWebhooks))) return undefined;
  const { label, secretHint } = PROVIDERS[name];
  return `It is signed as ${label} signs, so give the source "provider: ${name}" and a "secret": ${secretHint.replace(/^T/, "t")}`;
}
