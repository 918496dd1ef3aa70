import { parse as parseQuery, unescape as unescapeName } from "node:querystring";
import type { FastifyRequest } from "fastify";
import type { JsonObject } from "../../core/json.ts";
import { mapValues, setOwn } from "../../core/json.ts";
import { isCredentialName } from "../../core/masking/names.ts";
import { HIDDEN } from "../../core/sources/masked-post.ts";
import type { Source } from "../../core/sources/source.ts";
import type { Arrival } from "../../engine/resources/kept-posts.ts";
import { originOf } from "../browsers.ts";
import type { Services } from "../services.ts";
import { digestsOfToken, tokenHeaderOf } from "./tokens.ts";

/** A shorter secret could be part of a signature or a type by chance. */
const SHORTEST_SOUGHT = 8;
const ADDRESS = /^.*?\/v1\/hooks\/([^/?]*)/;

export function tokenIn(url: string): string | undefined {
  return ADDRESS.exec(url)?.[1];
}

export function arrivalOf(request: FastifyRequest, body: Buffer | null, { clock, publicUrl }: Services): Arrival {
  return {
    method: request.method,
    receivedAt: clock.now(),
    origin: originOf(request, publicUrl),
    urlEnd: request.url.replace(ADDRESS, ""),
    headers: mapValues(request.headers, String),
    tokenDigests: {},
    body,
  };
}

export function queryOf({ urlEnd }: Arrival): JsonObject {
  return { ...parseQuery(urlEnd.replace(/^[^?]*\??/, "")) } as JsonObject;
}

function holdsAny(value: string, secrets: string[]): boolean {
  return secrets.some((secret) => (secret.length < SHORTEST_SOUGHT ? value === secret : value.includes(secret)));
}

/** A proxy may repeat the source's address, or the sender's token, in a header of any name. */
export function withoutSecretHeaders(arrival: Arrival, secrets: string[]): Arrival {
  return { ...arrival, headers: mapValues(arrival.headers, (value) => (holdsAny(value, secrets) ? HIDDEN : value)) };
}

/** What may be kept of it. `secrets` are hidden under any name. */
export function withoutCredentials(arrival: Arrival, source: Source, secrets: string[]): Arrival {
  const hasSecret = (value: string): boolean => holdsAny(value, secrets);
  // A signature opens nothing, whatever its header is called, and is needed to take the post again.
  const signatureHeader =
    source.signature?.scheme === "hmac_sha256" ? source.signature.header?.toLowerCase() : undefined;
  const tokenDigests: Arrival["tokenDigests"] = {};
  const headers = mapValues(arrival.headers, (value, name) => {
    const isByName = name === tokenHeaderOf(source) || (isCredentialName(name, true) && name !== signatureHeader);
    if (!isByName && !hasSecret(value)) return value;
    setOwn(tokenDigests, name, digestsOfToken(value));
    return HIDDEN;
  });
  const urlEnd = arrival.urlEnd.replace(/(?<=[?&])([^=&?]*)=([^&]*)/g, (pair, name, value) =>
    isCredentialName(unescapeName(name)) || hasSecret(unescapeName(value)) ? `${name}=${HIDDEN}` : pair,
  );
  return { ...arrival, headers, urlEnd, tokenDigests };
}
