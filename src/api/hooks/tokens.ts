// Senders that do not sign, but send a fixed secret. It is compared by its digest, which is all that a kept post has.
import type { Source } from "../../core/sources/source.ts";
import { isAnyEqual, sha256Of } from "./signatures.ts";

/** Of the value itself, and of the token or the "user:password" in it. */
export function digestsOfToken(value: string): string[] {
  const [, scheme = "", rest = ""] = /^(bearer|token|basic) +(.+)$/i.exec(value) ?? [];
  const inner = scheme.toLowerCase() === "basic" ? Buffer.from(rest, "base64").toString() : rest;
  return [value, inner].filter((each) => each !== "").map(sha256Of);
}

export function isToken(digests: string[], secret: string): boolean {
  return isAnyEqual(
    digests.map((digest) => Buffer.from(digest)),
    [Buffer.from(sha256Of(secret))],
  );
}

/** In lower case. Nothing if the source takes no token. */
export function tokenHeaderOf({ signature }: Source): string | undefined {
  return signature?.scheme === "token" ? (signature.header ?? "authorization").toLowerCase() : undefined;
}
