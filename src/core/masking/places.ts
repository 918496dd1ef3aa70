// Where a text holds a credential, going by the names and the syntax around it.
import { HINT, isCredentialName } from "./names.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Place extends Span {
  /** What to look for elsewhere: the credential as it is written here, and decoded. */
  values: string[];
}

/** What stands for a secret. It shows nothing, and tells the reader more than a plain mask would. */
export const PLACEHOLDER = /\*\*\*\w[\w-]{0,99}\*\*\*/g;

/** A name, as in a query, a form, JSON, JSON within JSON, or XML. Each is followed by one of the values below. */
const NAME = /(?<![\w.%[\]-])([\w.%[\]-]{3,100})(?:(=)|(\\?["']\s{0,9}:\s{0,9})|>(?<=<(?:\w{1,20}:)?[\w.-]+>))/g;
const QUOTED = String.raw`\\"([^"\\]+)|"((?!")[^"\\]*(?:\\.[^"\\]*)*)|'([^']+)`;
const VALUE = {
  inPair: new RegExp(String.raw`${QUOTED}|(?![='])([^&;\s"<>\\]*[^&;\s"<>\\.,])`, "dy"),
  inJson: new RegExp(String.raw`${QUOTED}|(\d+)`, "dy"),
  inXml: /([^<\s][^<]*)(?=<\/|$)/dy,
};
/** These need no name: a URL's password, a bearer token and a JWT. */
const BY_SHAPE =
  /:\/\/[^\s/:@]{0,200}:([^\s/@]{1,2000})@|\bBearer ((?=[\w.~+/-]{0,40}\d)[\w.~+/-]{15,}[\w=]=*)|(?<![\w-])(eyJ[\w-]+\.eyJ[\w-]+\.[\w-]*)/dg;
/** A name needs one of the first signs after it, and a shape one of the others. Most texts have none. */
const MAY_HAVE_PLACES = /[="'>@]|Bearer |eyJ/;
const SCHEME = /^[a-z][a-z-]{0,19} +(?=\S)/i;
const COOKIE = /(?:^|[;,] *)(?!(?:expires|max-age|domain|path|samesite|priority)=)[^\s=;,]+=([^;,]+)/dgi;
// Shorter cookies are mostly settings, such as a language.
const SHORTEST = { cookie: 12, besideSecret: 8, userAsKey: 16 };

/** In any text. They may overlap. */
export function placesInText(text: string): Place[] {
  if (!MAY_HAVE_PLACES.test(text)) return [];
  const shaped = /@|Bearer |eyJ/.test(text) ? [...text.matchAll(BY_SHAPE)] : [];
  const places = shaped.flatMap((match) => placesAt(text, capturedBy(match)));
  if (!HINT.test(text)) return places;
  let reached = 0;
  for (const { 0: opening, 1: name = "", 2: equals, 3: colon, index } of text.matchAll(NAME)) {
    if (index < reached || !isCredentialName(name)) continue;
    const pattern = equals ? VALUE.inPair : colon ? VALUE.inJson : VALUE.inXml;
    pattern.lastIndex = index + opening.length;
    const match = pattern.exec(text);
    if (match === null) continue;
    const { start, end } = capturedBy(match);
    for (const place of placesInField(name, text.slice(start, end)))
      places.push({ ...place, start: start + place.start, end: start + place.end });
    reached = end;
  }
  return places;
}

/** In the value of a field that has a credential's name. A scheme and the names of cookies stay readable. */
export function placesInField(name: string, text: string): Place[] {
  const cookies = /cookie$/i.test(name) ? [...text.matchAll(COOKIE)] : [];
  if (cookies.length > 0) {
    const isTelling = (value: string): boolean => value.length >= SHORTEST.cookie && !value.startsWith("http");
    return cookies
      .flatMap((match) => placesAt(text, capturedBy(match)))
      .map((place) => ({ ...place, values: place.values.filter(isTelling) }));
  }
  const scheme =
    /authorization$|^auth$/i.test(name) || text.startsWith("Bearer ") ? (SCHEME.exec(text)?.[0] ?? "") : "";
  const places = placesAt(text, { start: scheme.length, end: text.length });
  if (/^basic /i.test(scheme)) places[0]?.values.push(...partsOfBasic(text.slice(scheme.length)));
  return places;
}

function capturedBy({ indices }: RegExpMatchArray): Span {
  const [start, end] = (indices ?? []).slice(1).find(Boolean) as [number, number];
  return { start, end };
}

/** The span, less the placeholders in it. */
function placesAt(text: string, span: Span): Place[] {
  const parts = text.slice(span.start, span.end).split(new RegExp(`(${PLACEHOLDER.source})`));
  const shortest = parts.length > 1 ? SHORTEST.besideSecret : 1;
  let end = span.start;
  return parts.flatMap((part, index) => {
    end += part.length;
    return index % 2 === 0 && part.length >= shortest
      ? { start: end - part.length, end, values: readingsOf(part) }
      : [];
  });
}

function readingsOf(written: string): string[] {
  const readings = [written.trim()];
  if (/[%+]/.test(written)) {
    for (const escaped of [written, written.replaceAll("+", "%2B")])
      readings.push(new URLSearchParams(`v=${escaped.replaceAll("&", "%26")}`).get("v") as string);
  }
  if (written.includes("\\")) readings.push(orNothing(() => JSON.parse(`"${written}"`)));
  return readings;
}

/** Some services take their key as the user's name. */
function partsOfBasic(encoded: string): string[] {
  const decoded = orNothing(() =>
    new TextDecoder().decode(Uint8Array.from(atob(encoded), (unit) => unit.charCodeAt(0))),
  );
  const [, user = "", password = ""] = /^([^:]*):(.*)$/s.exec(decoded) ?? [];
  return [password, user.length >= SHORTEST.userAsKey && !user.includes("@") ? user : ""];
}

function orNothing(decode: () => string): string {
  try {
    return decode();
  } catch {
    return "";
  }
}
