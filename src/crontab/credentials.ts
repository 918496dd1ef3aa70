// Finds what looks like a credential, by its name or by its shape. A needless secret costs less than a leaked one.

export interface Span {
  from: number;
  to: number;
  /** What the text calls it, to name its secret by. */
  label: string;
}

const TELLING_WORD =
  /(pass(word|wd|phrase|code)?|pwd?|secret|token|key|auth(orization)?|credential|cookie|session)s?$|^(sig(nature)?|pin|jwt)$/;
// As in a query, a form or JSON. The value is only looked at, since it may hold further pairs.
const NAMED_VALUE =
  /(?<![\w.-])([\w.-]+)(?:(?:\]|%5D)?=(?=([^&\s]+))|["']\s*:\s*(?="((?:[^"\\]|\\.)+)"|'([^']+)'|(\d+)))/dgi;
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
  for (const { 1: label = "", indices } of text.matchAll(NAMED_VALUE)) {
    const [from, to] = indices?.slice(2).find(Boolean) ?? [0, 0];
    if (isCredentialName(label)) spans.push({ from, to, label });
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
