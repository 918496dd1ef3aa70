import { LIMITS } from "../limits.ts";
import type { Span } from "./places.ts";
import { foldCase, spellingsOf } from "./spellings.ts";

// A shorter value would be found in any text by chance.
export const SHORTEST = 4;
const PIECE = 24;
const SHORT_WORD = /^([a-z]{0,7}|\d{0,7})$/;
const WORD_CHARACTER = /[a-z\d]/;
const CUT = "…";

/**
 * Finds values wherever they turn up, in any letter case and spelling. It keeps them in short pieces. So one
 * pass over a text finds any number of values, and also a long part of one.
 */
export class KnownValues {
  /** Sorted, under their first characters. */
  readonly #pieces = new Map<string, string[]>();

  constructor(values: Set<string>) {
    for (const piece of [...new Set(spelled(values).flatMap(piecesOf))].sort()) {
      const first = piece.slice(0, SHORTEST);
      if (!this.#pieces.get(first)?.push(piece)) this.#pieces.set(first, [piece]);
    }
  }

  spansIn(text: string): Span[] {
    if (this.#pieces.size === 0) return [];
    const folded = foldCase(text);
    const spans: Span[] = [];
    for (let start = 0; start + SHORTEST <= folded.length; start++) {
      const pieces = this.#pieces.get(folded.slice(start, start + SHORTEST));
      if (pieces === undefined) continue;
      const here = folded.slice(start, start + PIECE);
      const end = start + Math.max(longestAtStart(pieces, here), lengthBeforeCut(pieces, here));
      if (end > start && !isWithinWord(folded, start, end)) spans.push({ start, end });
    }
    return spans;
  }
}

/** Spelling a value out is the costly part, so only the first ones are. */
function spelled(values: Set<string>): string[] {
  let room: number = LIMITS.credentialCharactersSpelled;
  return [...values].flatMap((value) => {
    if (value.length < SHORTEST) return [];
    if (value.length > room) return value;
    room -= value.length;
    return spellingsOf(value);
  });
}

function piecesOf(spelling: string): string[] {
  const folded = foldCase(spelling);
  const pieces = [folded.slice(-PIECE)];
  for (let start = 0; start + PIECE < folded.length; start += PIECE) pieces.push(folded.slice(start, start + PIECE));
  return pieces;
}

/** The length of the longest piece that the text starts with, or 0. */
function longestAtStart(pieces: string[], text: string): number {
  const index = firstFrom(pieces, text);
  if (pieces[index] === text) return text.length;
  const before = pieces[index - 1];
  if (before === undefined) return 0;
  // A piece that starts the text sorts before this one, and so starts this one too.
  let shared = 0;
  while (before[shared] === text[shared]) shared++;
  return shared === before.length ? shared : longestAtStart(pieces, text.slice(0, shared));
}

/** A message shortens what it quotes, which can leave the start of a piece. */
function lengthBeforeCut(pieces: string[], text: string): number {
  const length = text.indexOf(CUT);
  if (length < SHORTEST) return 0;
  const left = text.slice(0, length);
  return pieces[firstFrom(pieces, left)]?.startsWith(left) ? length : 0;
}

/** The index of the first piece that does not sort before the text. */
function firstFrom(pieces: string[], text: string): number {
  let [low, high] = [0, pieces.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((pieces[middle] as string) < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The password "test" is not in "latest". */
function isWithinWord(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 3), start).replace(/%[\da-f]{2}$|\\[nrt]$/, " ");
  return SHORT_WORD.test(text.slice(start, end)) && WORD_CHARACTER.test(before.slice(-1) + text.charAt(end));
}
