// Finds what looks like a credential, by its name or by its shape. A needless secret costs less than a leaked one.

export interface Span {
  from: number;
  to: number;
  /** What the text calls it, to name its secret by. */
  label: string;
}

const TELLING_WORD =
  /(pass(word|wd|phrase|code)?|pwd?|secret|token|key|auth(orization)?|credential|cookie|session)s?$|^(sig(nature)?|pin|jwt)$/;
// As in a query, a form or JSON. Another name's value is searched too, since it may hold further pairs.
const NAME = /(?<![\w.-])([\w.-]+)(?:(?:\]|%5D)?=|["']\s*:\s*)/gi;
const VALUE = /(?<==)([^&\s]+)|"((?:[^"\\]|\\.)+)"|'([^']+)'|(\d+)/dy;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
// Searching a longer one would be slow, and it is no description.
const LONGEST_COMMENT = 1000;

export function isCredentialName(name: string): boolean {
  return wordsOf(name).some((word) => TELLING_WORD.test(word));
}

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
}

/** They may overlap. */
export function credentialsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: name, 1: label = "", index } of text.matchAll(NAME)) {
    if (index < (spans.at(-1)?.to ?? 0) || !isCredentialName(label)) continue;
    VALUE.lastIndex = index + name.length;
    const place = VALUE.exec(text)?.indices?.slice(1).find(Boolean);
    if (place) spans.push({ from: place[0], to: place[1], label });
  }
  for (const { 0: word, index } of text.matchAll(/[\w-]{16,}/g)) {
    if (looksRandom(word)) spans.push({ from: index, to: index + word.length, label: "token" });
  }
  return spans;
}

/** Words joined by hyphens do not, even with a date among them. */
function looksRandom(word: string): boolean {
  const changes = word.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const capitals = word.match(/[a-z][A-Z]/g)?.length ?? 0;
  return UUID.test(word) || changes >= 3 || changes + capitals >= 5;
}

export function holdsCredential(comment: string): boolean {
  if (comment.length > LONGEST_COMMENT) return true;
  const labels = [...comment.matchAll(/(?<![\w-])([\w-]+)\s*[:=]\s*\S/g)].map(([, label = ""]) => label);
  return (
    labels.some(isCredentialName) || /:\/\/[^\s/]*@|\s(-u|--user)\s/.test(comment) || credentialsIn(comment).length > 0
  );
}
