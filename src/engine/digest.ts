import { createHash } from "node:crypto";
import { canonicalJson, type Json } from "../core/json.ts";

/** The same for equal values, whatever the order of their keys. */
export function digestOf(value: Json): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex").slice(0, 32);
}
