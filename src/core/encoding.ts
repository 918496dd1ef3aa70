import { normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { invalidField } from "./schema/readers.ts";
import { quote } from "./wording.ts";

/** Takes any label of the WHATWG Encoding Standard. */
export function readEncoding(label: string): string {
  const name = normalizeEncoding(label);
  if (name !== null && name !== "replacement") return name;
  throw invalidField(`${quote(label)} is not an encoding. Use a name such as windows-1252, utf-16le or shift_jis.`);
}
