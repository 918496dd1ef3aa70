import type { Json, JsonObject } from "../json.ts";
import { isObject, mapValues } from "../json.ts";
import { Credentials } from "../masking/credentials.ts";
import { isCredentialName } from "../masking/names.ts";
import type { Post } from "./post.ts";

export const HIDDEN = "***";
const FIELD_IN_TEXT = /"([\w.-]{1,64})"(\s*:\s*)"(?:[^"\\]|\\.){0,4096}"/g;

/** A post as admins see it. Its fields and headers count as credentials by their names, and texts as in an event. */
export function maskedPost({ method, body, headers, query }: Post): Post {
  return {
    method,
    body: Credentials.in(body).mask(masked(body)),
    headers: mapValues(headers, (value, name) => (isCredentialName(name, true) ? HIDDEN : value)),
    query: masked(query) as JsonObject,
  };
}

function masked(value: Json): Json {
  if (Array.isArray(value)) return value.map(masked);
  if (isObject(value))
    return mapValues(value, (item, name) => (item !== null && isCredentialName(name) ? HIDDEN : masked(item)));
  // Some forms carry JSON in a field.
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return value;
  return value.replace(FIELD_IN_TEXT, (all, name, colon) =>
    isCredentialName(name) ? `"${name}"${colon}"${HIDDEN}"` : all,
  );
}
