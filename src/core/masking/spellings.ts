// The forms that a value is likely to have when it is sent on or echoed.
import { escapeMarkup } from "../steps/http/body.ts";
import { encodeUrlPart } from "../steps/http/url.ts";

// A shorter one would be found in any text by chance.
const SHORTEST_ENCODED = 6;

/** Only ASCII letters change, so that every character keeps its place. */
export function foldCase(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function escapeJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export function spellingsOf(text: string): string[] {
  const bytes = [...new TextEncoder().encode(text)];
  const inLatin1 = bytes.map((byte) => String.fromCharCode(byte)).join("");
  const inJson = escapeJson(text);
  const inUrl = encodeUrlPart(text);
  const inAsciiJson = inJson.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const inMarkup = escapeMarkup(text);
  const escaped = [
    text,
    inUrl,
    encodeUrlPart(inUrl),
    inUrl.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`),
    new URLSearchParams({ "": text }).toString().slice(1),
    encodeURI(text.toWellFormed()),
    text.replace(/[^ -~]+/g, encodeUrlPart),
    inLatin1,
    inJson,
    inAsciiJson,
    inAsciiJson.replaceAll("/", "\\/"),
    inMarkup,
    inMarkup
      .replaceAll("&#34;", "&quot;")
      .replaceAll("&#60;", "&lt;")
      .replaceAll("&#62;", "&gt;")
      .replaceAll("&#38;", "&amp;"),
  ];
  const inBase64 = base64Spellings(inLatin1);
  const inHex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const encoded = [inHex, ...inBase64, ...inBase64.map(encodeUrlPart)];
  const distinct = new Set([...escaped, ...encoded.filter(({ length }) => length >= SHORTEST_ENCODED)]);
  // A message writes a body as JSON, on one line.
  const inMessages = [...distinct].flatMap((spelling) =>
    [spelling, escapeJson(spelling)].flatMap((each) => [each, each.replace(/\s+/g, " ")]),
  );
  return [...new Set(inMessages)];
}

/** Inside a longer text, bytes have three spellings, by where they start. The digits at their edges depend on that text. */
function base64Spellings(bytes: string): string[] {
  const inner = [0, 1, 2].map((offset) =>
    btoa("\0".repeat(offset) + bytes).slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6)),
  );
  return [btoa(bytes), ...inner].flatMap((digits) => [digits, digits.replaceAll("+", "-").replaceAll("/", "_")]);
}
