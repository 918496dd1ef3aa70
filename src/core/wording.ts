import { distance } from "fastest-levenshtein";
import { sliceWhole } from "./characters.ts";
import { stringifyJson } from "./json-text.ts";

const LONGEST_QUOTE = 120;

/** Shows a user's value inside a message, on one line and at a readable length. */
export function quote(value: unknown): string {
  return shorten(stringifyJson(value) ?? "nothing", LONGEST_QUOTE);
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${sliceWhole(text, 0, length).toWellFormed()}…` : text;
}

export function listWords(words: readonly string[], conjunction: "and" | "or" = "and"): string {
  if (words.length < 2) return words.join("");
  return `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= bestDistance) continue;
    const edits = distance(typed, candidate.toLowerCase());
    // Two edits turn any short word into any other, so there they count only as a swap of letters.
    const isAlike = (): boolean =>
      2 * edits < Math.max(candidate.length, typed.length) || sortedLetters(candidate) === sortedLetters(typed);
    if (edits < bestDistance && isAlike()) {
      best = candidate;
      bestDistance = edits;
    }
  }
  return best;
}

function sortedLetters(word: string): string {
  return [...word.toLowerCase()].sort().join("");
}

/** A sentence that offers the nearest candidate, or else lists them. */
export function suggest(word: string, candidates: readonly string[]): string {
  const guess = nearest(word, candidates);
  if (guess !== undefined) return `Did you mean "${guess}"?`;
  if (candidates.length === 0) return "There is none to choose from here.";
  return `Use ${shorten(listWords(candidates, "or"), 300)}.`;
}

/** As in "21st". */
export function numberedOrdinal(number: number): string {
  const isTeen = number % 100 > 10 && number % 100 < 14;
  return `${number}${(!isTeen && ["th", "st", "nd", "rd"][number % 10]) || "th"}`;
}

export const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

export function ordinal(number: number): string {
  return ORDINALS[number - 1] ?? numberedOrdinal(number);
}
