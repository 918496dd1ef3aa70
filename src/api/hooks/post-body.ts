// Reads what another system posts to a source, in the encoding and the charset that it declares.
import { parse as parseForm } from "node:querystring";
import { charsetOf, decode } from "../../content/charset.ts";
import { unpack } from "../../content/unpack.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { isObject } from "../../core/json.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { InvalidValue } from "../../core/problem.ts";
import { readBody } from "../bodies.ts";
import { HttpFailure } from "../failures.ts";
import { readMultipart } from "./multipart.ts";

const STATUSES: Record<string, number> = { too_large: 413, invalid_encoding: 400 };

export function unpackPost(bytes: Buffer, contentEncoding: string | undefined): Buffer {
  return orRefuse(() => unpack(bytes, contentEncoding, LIMITS.postBytes));
}

/** If the body has nothing but `jsonField`, it is the JSON in that field. */
export async function readPost(bytes: Buffer, contentType: string, jsonField?: string): Promise<Json> {
  const isMultipart = /^multipart\//i.test(contentType);
  const body = isMultipart ? await readMultipart(bytes, contentType) : readJsonOrForm(bytes, contentType);
  const inner = jsonField && isObject(body) && Object.keys(body).length === 1 ? body[jsonField] : undefined;
  return typeof inner === "string" ? (readBody(Buffer.from(inner)) ?? {}) : body;
}

export function readJsonOrForm(bytes: Buffer, contentType: string): Json {
  const charset = orRefuse(() => charsetOf(bytes, contentType));
  // curl calls every body a form unless it is told otherwise.
  const isForm = /urlencoded/i.test(contentType) && !/^\s*[{[]/.test(bytes.toString("utf8", 0, 16));
  return isForm
    ? readForm(bytes, charset)
    : (readBody(charset === "utf-8" ? bytes : Buffer.from(textOf(bytes, charset, "invalid_json"))) ?? {});
}

/** An escape stands for a byte, so each value is put together as bytes before it is decoded. */
function readForm(bytes: Buffer, charset: string): JsonObject {
  // The parser would swallow an error from its decoder, so it only gives the bytes.
  const toUnits = (escaped: string): string =>
    escaped.replace(/%([\da-f]{2})/gi, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const read = (units: string): string => textOf(Buffer.from(units, "latin1"), charset, "invalid_form");
  assertFewFields(bytes);
  const fields = parseForm(bytes.toString("latin1"), "&", "=", { maxKeys: 0, decodeURIComponent: toUnits });
  return Object.fromEntries(
    Object.entries(fields).map(([name, value = ""]) => [
      read(name),
      Array.isArray(value) ? value.map(read) : read(value),
    ]),
  );
}

function assertFewFields(form: Buffer): void {
  for (let at = form.indexOf("&"), count = 1; at >= 0; at = form.indexOf("&", at + 1)) {
    if (++count > LIMITS.requestFields)
      throw new HttpFailure(413, "too_large", `The form has over ${formatCount(LIMITS.requestFields)} fields.`);
  }
}

function textOf(bytes: Buffer, charset: string, code: string): string {
  try {
    return decode(bytes, charset, { fatal: true });
  } catch {
    throw new HttpFailure(400, code, `The body is not text in ${charset}. Name its true charset in Content-Type.`);
  }
}

function orRefuse<Read>(read: () => Read): Read {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    throw new HttpFailure(STATUSES[error.code] ?? 415, error.code, error.message);
  }
}
