// Node's own decoder reads windows-1252 as Latin-1, which has no euro sign or curly quotes.
import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { readEncoding } from "../core/encoding.ts";
import { InvalidValue } from "../core/problem.ts";

export function decodeText(bytes: Uint8Array, encoding = "utf-8"): string {
  const decoder = new TextDecoder(readEncoding(encoding), { fatal: true });
  try {
    const text = decoder.decode(bytes);
    if (!text.includes("\0")) return text;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  throw new InvalidValue("invalid_encoding", `The file is not ${decoder.encoding.toUpperCase()} text.`);
}
