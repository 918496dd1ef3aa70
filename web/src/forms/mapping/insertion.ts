// What a pick does to the text of a control.
import { findClose, readTag } from "../../../../src/core/expression/template-syntax.ts";
import { attempt } from "../written.ts";
import type { Offer } from "./offers.ts";

/** Text, and the part of it that is selected. */
export interface Selected {
  text: string;
  start: number;
  end: number;
}

interface Manner {
  single?: boolean | undefined;
  bare?: boolean | undefined;
}

/** A field, or a chain of calls on one, needs no brackets before a dot. */
const CHAIN = /^[\w.?]+(\([^()]*\)[\w.?]*|\[[^[\]]*\][\w.?]*)*$/;

/**
 * A function takes the selection, or else the expression that ends at the caret. With neither, the word that stands
 * for its value is left selected, for the next pick to replace.
 */
export function withPick(selected: Selected, offer: Offer, { single, bare }: Manner): Selected {
  if (offer.closing) return withBlock(selected, offer);
  const { expression, subject } = offer;
  const { text, start, end } = selected;
  const isInExpression = bare || text.slice(0, start).lastIndexOf("{{") > text.slice(0, start).lastIndexOf("}}");
  const hasPart = isInExpression && start < end && !text.slice(start, end).includes("}}");
  if (subject !== undefined) {
    const taken = hasPart ? selected : expressionBefore(text, single ? text.trimEnd().length : end, bare, single);
    if (taken !== undefined) return withCall(taken, expression, subject);
  }
  const replacesAll = single && !hasPart;
  const place = replacesAll ? { text, start: 0, end: text.length } : selected;
  const needsBraces = !bare && (replacesAll || !isInExpression);
  const put = replaced(place, needsBraces ? `{{ ${expression} }}` : expression);
  if (subject === undefined) return put;
  const at = place.start + put.text.slice(place.start).search(wordPattern(subject));
  return { text: put.text, start: at, end: at + subject.length };
}

/** It goes around the selection. At the start of a line, each tag gets a line of its own, which is not written. */
function withBlock(selected: Selected, { expression, subject, closing = [] }: Offer): Selected {
  const { text, start, end } = selected;
  const gap = text[start - 1] === "\n" && /^(\n|$)/.test(text.slice(end)) ? "\n" : "";
  const opening = `{{ ${expression} }}${gap}`;
  const rest = closing.map((tag) => `${gap}{{ ${tag} }}`).join(gap);
  const put = replaced(selected, opening + text.slice(start, end) + rest).text;
  if (subject === undefined) return { text: put, start: end + opening.length, end: end + opening.length };
  const at = start + opening.search(wordPattern(subject));
  return { text: put, start: at, end: at + subject.length };
}

function wordPattern(word: string): RegExp {
  return new RegExp(`\\b${word}\\b`);
}

function replaced({ text, start, end }: Selected, part: string): Selected {
  const caret = start + part.length;
  return { text: text.slice(0, start) + part + text.slice(end), start: caret, end: caret };
}

/** Without its braces. In bare text, only a control that holds a single value has one to take. */
function expressionBefore(text: string, caret: number, bare = false, single = false): Selected | undefined {
  if (bare) return single && text.trim() !== "" ? { text, start: 0, end: caret } : undefined;
  const open = text.lastIndexOf("{{", caret - 2);
  const close = open < 0 ? undefined : attempt(() => findClose(text, open + 2));
  if (close === undefined) return undefined;
  const { source } = readTag(text.slice(open + 2, close));
  const [start, end] = [close - source.trimStart().length, close - source.length + source.trimEnd().length];
  return start < end && caret >= end && caret <= close + 2 ? { text, start, end } : undefined;
}

function withCall(taken: Selected, usage: string, subject: string): Selected {
  const value = taken.text.slice(taken.start, taken.end);
  const needsBrackets = usage.startsWith(`${subject}.`) && !CHAIN.test(value);
  const call = usage.replace(wordPattern(subject), () => (needsBrackets ? `(${value})` : value));
  const { text, end } = replaced(taken, call);
  // What is typed next belongs after the braces.
  const caret = end + (/^\s*\}\}/.exec(text.slice(end))?.[0].length ?? 0);
  return { text, start: caret, end: caret };
}
