import type { JsonObject } from "../json.ts";
import { isObject } from "../json.ts";

/** The secrets that a source's definition names, each with its place there. */
export function secretsOfSource({ secret, verify_token, signature }: JsonObject): { path: string[]; name: string }[] {
  const places = [
    { path: ["secret"], name: secret },
    { path: ["verify_token"], name: verify_token },
    { path: ["signature", "secret"], name: isObject(signature) ? signature.secret : undefined },
  ];
  return places.flatMap(({ path, name }) => (typeof name === "string" ? [{ path, name }] : []));
}
