import { charsetOf, decode } from "../../content/charset.ts";
import { unpack } from "../../content/unpack.ts";
import { isDeeperThan, type Json } from "../../core/json.ts";
import { parseJson } from "../../core/json-text.ts";
import { formatBytes, LIMITS } from "../../core/limits.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { BODY_TOO_LARGE, type HttpResponse } from "../../core/steps/http/response.ts";
import type { Answer } from "./exchange.ts";

const JSON_TYPE = /^[^;]*[/+]json\s*(;|$)/i;
const BODY_CUT = { code: "response_incomplete", message: "The request succeeded, but its answer broke off." };

/** The request has had its effect, so no fault of the body fails the step. */
export function readAnswer({ status, headers, bytes, isCut }: Answer): HttpResponse {
  if (isCut) return { status, headers, body: null, body_error: BODY_CUT };
  if (bytes === undefined) return { status, headers, body: null, body_error: BODY_TOO_LARGE };
  try {
    const unpacked = unpack(bytes, headers["content-encoding"], LIMITS.responseBytes);
    return { status, headers, body: readBody(unpacked, headers["content-type"]) };
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    const { code, message } = error;
    return { status, headers, body: null, body_error: code === "too_large" ? BODY_TOO_LARGE : { code, message } };
  }
}

/** Throws `InvalidValue` for a file that is too large, or cannot be unpacked. */
export function readDownload({ headers, bytes }: Answer): ActionResult {
  if (bytes === undefined)
    throw new InvalidValue("too_large", `It is larger than the limit of ${formatBytes(LIMITS.attachmentBytes)}.`);
  const base64 = unpack(bytes, headers["content-encoding"], LIMITS.attachmentBytes).toString("base64");
  return { outcome: "succeeded", output: null, file: { type: headers["content-type"] ?? "", base64 } };
}

/** The body's size once it is unpacked. What cannot be unpacked is not kept, and has none. */
export function unpackedSize({ headers, bytes }: Answer, maxBytes: number): number {
  try {
    return bytes === undefined ? 0 : unpack(bytes, headers["content-encoding"], maxBytes).length;
  } catch {
    return 0;
  }
}

/** What cannot be used as JSON stays text. */
function readBody(bytes: Buffer, contentType: string | undefined): Json {
  if (bytes.length === 0) return null;
  const text = decode(bytes, charsetOf(bytes, contentType));
  if (contentType && !JSON_TYPE.test(contentType)) return text;
  try {
    const value = parseJson(text);
    return isDeeperThan(value, LIMITS.depth) ? text : value;
  } catch {
    return text;
  }
}
