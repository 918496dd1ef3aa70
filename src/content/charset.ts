// Turns a body into text. Node's own decoder reads windows-1252 as Latin-1, and so loses the euro sign.
import { isUtf8 } from "node:buffer";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { InvalidValue } from "../core/problem.ts";
import { quote } from "../core/wording.ts";

const PARAMETER = /;\s*charset\s*=\s*["']?([^\s;,"']+)/i;
const MARKUP_TYPE = /^[^;]*[/+](xml|html)\s*(;|$)/i;
const IN_MARKUP = /(?:^<\?xml\s[^>]*encoding|<meta\s[^>]*charset)\s*=\s*["']?([\w.:-]+)/i;
// As far as a browser looks.
const DECLARED_WITHIN = 1024;

/** By its byte order mark, else its Content-Type, else its own markup, else UTF-8. Throws `unsupported_charset`. */
export function charsetOf(bytes: Buffer, contentType = ""): string {
  const marked = getBOMEncoding(bytes);
  if (marked) return marked;
  const label = PARAMETER.exec(contentType)?.[1] ?? (MARKUP_TYPE.test(contentType) ? labelIn(bytes) : undefined);
  if (label === undefined) return "utf-8";
  const charset = normalizeEncoding(label);
  // The Encoding Standard gives this name to the charsets that it does not decode.
  if (charset !== null && charset !== "replacement") return charset;
  if (charset === null && isUtf8(bytes)) return "utf-8";
  throw new InvalidValue("unsupported_charset", `The body is in ${quote(label)}, which Belfry cannot read. Use UTF-8.`);
}

/** A byte that the charset lacks becomes U+FFFD, or with `fatal` throws. */
export function decode(bytes: Uint8Array, charset: string, options?: { fatal: boolean }): string {
  return new TextDecoder(charset, options).decode(bytes);
}

function labelIn(markup: Buffer): string | undefined {
  const label = IN_MARKUP.exec(markup.toString("latin1", 0, DECLARED_WITHIN))?.[1];
  // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
  return label?.toLowerCase().startsWith("utf-16") ? undefined : label;
}
