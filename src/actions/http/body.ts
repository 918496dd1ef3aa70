import { isDeeperThan, type Json } from "../../core/json.ts";
import { parseJson } from "../../core/json-text.ts";
import { LIMITS } from "../../core/limits.ts";

const JSON_TYPE = /^[^;]*[/+]json\s*(;|$)/i;
const utf8 = new TextDecoder();

/** What cannot be used as JSON stays text: the request has had its effect, so its answer should not fail the step. */
export function readBody(bytes: Uint8Array, contentType: string | undefined): Json {
  if (bytes.length === 0) return null;
  const text = utf8.decode(bytes);
  if (contentType && !JSON_TYPE.test(contentType)) return text;
  try {
    const value = parseJson(text);
    return isDeeperThan(value, LIMITS.depth) ? text : value;
  } catch {
    return text;
  }
}
