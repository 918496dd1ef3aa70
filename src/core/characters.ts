// Counts and cuts text by characters, which are Unicode code points as in CEL, and keeps every emoji whole.

const PICTURE = String.raw`\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f\u{e0020}-\u{e007f}]{0,16}`;
/** A flag, a keycap, pictures that are joined into one, or any single character. */
const SYMBOL = new RegExp(
  String.raw`\p{Regional_Indicator}{2}|[#*\d]\ufe0f?\u20e3|${PICTURE}(?:\u200d${PICTURE}){0,16}|.`,
  "gsu",
);
/** Every emoji of more than one UTF-16 unit has one of these. */
const MAY_JOIN = /[\u200d\u20e3\ud800-\udfff]|\ufe0f/;
const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

export function countCharacters(text: string): number {
  return text.replace(SURROGATE_PAIR, " ").length;
}

/** The UTF-16 offset of the character at a position, or the text's length if it has fewer. */
export function offsetOf(text: string, position: number): number {
  let offset = 0;
  for (let count = 0; count < position && offset < text.length; count++) {
    offset += (text.codePointAt(offset) as number) > 0xffff ? 2 : 1;
  }
  return offset;
}

/** As `slice`, but a cut that falls inside an emoji moves to its start. */
export function sliceWhole(text: string, start: number, end: number): string {
  return text.slice(cutAt(text, start), cutAt(text, end));
}

function cutAt(text: string, offset: number): number {
  if (offset === 0 || offset >= text.length || !MAY_JOIN.test(text.slice(offset - 1, offset + 1))) return offset;
  for (const { 0: symbol, index } of text.matchAll(SYMBOL)) if (index + symbol.length > offset) return index;
  return offset;
}

/** Each character, or each emoji that is made of several. */
export function symbolsOf(text: string): string[] {
  return text.match(SYMBOL) ?? [];
}
