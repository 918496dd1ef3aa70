// Undoes a body's Content-Encoding.
import { isUtf8 } from "node:buffer";
import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync } from "node:zlib";
import { formatBytes } from "../core/limits.ts";
import { InvalidValue } from "../core/problem.ts";
import { quote } from "../core/wording.ts";

type Unpacker = (bytes: Buffer, options: { maxOutputLength: number }) => Buffer;

const UNPACKERS = new Map<string, Unpacker>([
  ["gzip", gunzipSync],
  ["x-gzip", gunzipSync],
  ["br", brotliDecompressSync],
  // Some senders leave out zlib's header, whose first byte ends in 8 (RFC 9110, 8.4.1.2).
  ["deflate", (bytes, options) => ((bytes[0] as number) % 16 === 8 ? inflateSync : inflateRawSync)(bytes, options)],
]);
const OTHER_COMPRESSIONS = ["zstd", "compress", "x-compress"];
const MOST_CODINGS = 3;

/** Stops at `maxBytes`, however much more the body holds. Throws `too_large`, `unsupported_encoding` or `invalid_encoding`. */
export function unpack(bytes: Buffer, contentEncoding: string | undefined, maxBytes: number): Buffer {
  if (contentEncoding === undefined || bytes.length === 0) return bytes;
  const codings = (contentEncoding.toLowerCase().match(/[^\s,]+/g) ?? []).filter((coding) => coding !== "identity");
  if (codings.length > MOST_CODINGS) throw unsupported(contentEncoding);
  return codings.reduceRight((packed, coding) => unpackOnce(packed, coding, maxBytes), bytes);
}

function unpackOnce(bytes: Buffer, coding: string, maxOutputLength: number): Buffer {
  const unpacker = UNPACKERS.get(coding);
  if (unpacker === undefined) {
    // Senders also write "none" or "UTF-8" in this header, over plain text.
    if (isUtf8(bytes) && !OTHER_COMPRESSIONS.includes(coding)) return bytes;
    throw unsupported(coding);
  }
  try {
    return unpacker(bytes, { maxOutputLength });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === "ERR_BUFFER_TOO_LARGE"
      ? new InvalidValue("too_large", `Unpacked, the body is larger than the limit of ${formatBytes(maxOutputLength)}.`)
      : new InvalidValue("invalid_encoding", `The body is not in ${coding}, as its Content-Encoding says: ${message}.`);
  }
}

function unsupported(coding: string): InvalidValue {
  const message = `The body has the Content-Encoding ${quote(coding)}. Belfry reads gzip, deflate and br.`;
  return new InvalidValue("unsupported_encoding", message);
}
