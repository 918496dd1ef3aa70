// Carriers split a long text into segments, and charge for each (3GPP TS 23.038 and 23.040).
import { plural, quote } from "../wording.ts";

const GSM_BASIC = /[\n\r -Z_a-z£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà]/;
/** Each follows an escape, and so takes two places. */
const GSM_EXTENDED = /[\f^{}\\[~\]|€]/;
/** A segment that is one of several gives up room for the header that joins them. */
const ROOM = { gsm: { alone: 160, joined: 153 }, unicode: { alone: 70, joined: 67 } };

/** `unusual` is the first character that GSM's alphabet lacks, which makes the whole text UTF-16. */
export function segmentsOf(text: string): { count: number; unusual: string | undefined } {
  const characters = [...text];
  const unusual = characters.find((each) => !GSM_BASIC.test(each) && !GSM_EXTENDED.test(each));
  const { alone, joined } = unusual ? ROOM.unicode : ROOM.gsm;
  const sizes = characters.map((each) => (unusual || !GSM_EXTENDED.test(each) ? each.length : 2));
  if (sizes.reduce((sum, size) => sum + size, 0) <= alone) return { count: 1, unusual };
  let [count, used] = [1, 0];
  // A character of two places is never split.
  for (const size of sizes) [count, used] = used + size > joined ? [count + 1, size] : [count, used + size];
  return { count, unusual };
}

export function lengthInSegments(text: string): string {
  const { count, unusual } = segmentsOf(text);
  const length = `${plural([...text].length, "character")} in ${plural(count, "segment")}`;
  return unusual && count > 1 ? `${length}, which are short because of ${quote(unusual)}` : length;
}
