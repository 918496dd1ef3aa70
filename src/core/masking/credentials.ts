// A run stores the tokens that it fetches, since later steps and retries send them. They are masked as they are shown.
import { isContainer, isObject, type Json, type JsonObject, setOwn } from "../json.ts";
import { KnownValues, SHORTEST } from "./known-values.ts";
import { isCredentialName } from "./names.ts";
import { PLACEHOLDER, type Place, placesInField, placesInText, type Span } from "./places.ts";

export const MASK = "***";
// Belfry's own names are shorter, and clients rely on them.
const SHORTEST_KEY_MASKED = 16;
/** Visiting a value takes as long as searching about so many characters. */
const COST_OF_A_VALUE = 16;

/** Is given each text with the places in it that hold a credential, and answers with what to put in its stead. */
type Visit = (text: string, places: Place[]) => string;

/** The credentials that some values hold, to be masked there and wherever else they turn up. */
export class Credentials {
  /** Takes every text for a credential, but for the very shortest. */
  static readonly ALL: Credentials = new Credentials([
    { spansIn: ({ length }) => (length < SHORTEST ? [] : [{ start: 0, end: length }]) },
  ]);

  readonly #known: Pick<KnownValues, "spansIn">[];

  static in(...values: unknown[]): Credentials {
    const found: string[] = [];
    findCredentials(values as Json, (value) => found.push(value));
    return Credentials.of(found);
  }

  static of(values: string[]): Credentials {
    return new Credentials([new KnownValues(new Set(values))]);
  }

  private constructor(known: Pick<KnownValues, "spansIn">[]) {
    this.#known = known;
  }

  and(others: Credentials[]): Credentials {
    return others.length === 0 ? this : new Credentials([this, ...others].flatMap((each) => each.#known));
  }

  /** It changes nothing in place. A number that is masked becomes text. */
  mask<Value>(value: Value): Value {
    return walk(value as Json, "", undefined, this.#maskText) as Value;
  }

  readonly #maskText: Visit = (text, places) => {
    let spans: Span[] = places;
    for (const known of this.#known) spans = spans.concat(known.spansIn(text));
    return replaceSpans(text, spans);
  };
}

/** Gives the work that it took, in characters. */
export function findCredentials(value: Json, onFound: (credential: string) => void): number {
  let characters = 0;
  walk(value, "", undefined, (text, places) => {
    for (const place of places) for (const each of place.values) onFound(each);
    characters += text.length + COST_OF_A_VALUE;
    return text;
  });
  return characters;
}

/** `name` is that of the field that holds the value, and `credential` is set if that is a credential's. */
function walk(value: Json | undefined, name: string, credential: string | undefined, visit: Visit): Json | undefined {
  if (value === null || value === undefined || typeof value === "boolean") return value;
  if (!isContainer(value)) {
    const text = String(value);
    const places = typeof value === "string" ? placesInText(text) : [];
    const shown = visit(text, credential === undefined ? places : places.concat(placesInField(credential, text)));
    return shown === text ? value : shown;
  }
  if (!isObject(value)) {
    // Sentences listed under "password" are complaints about it.
    const isProse = (item: Json): boolean => /password$/i.test(name) && typeof item === "string" && item.includes(" ");
    return value.map((item) => walk(item, name, isProse(item) ? undefined : credential, visit) as Json);
  }
  // Most objects hold no credential, and are not copied.
  const keys = Object.keys(value);
  let copy: JsonObject | undefined;
  for (const key of keys) {
    const item = walk(value[key], key, credentialAt(value, key, name, credential), visit) as Json;
    const shownKey = key.length < SHORTEST_KEY_MASKED ? key : visit(key, []);
    if (item !== value[key] || shownKey !== key) copy ??= pick(value, keys.slice(0, keys.indexOf(key)));
    if (copy) setOwn(copy, shownKey, item);
  }
  return copy ?? value;
}

function pick(object: JsonObject, keys: string[]): JsonObject {
  return Object.fromEntries(keys.map((key) => [key, object[key] as Json]));
}

function credentialAt(object: JsonObject, key: string, parent: string, outer: string | undefined): string | undefined {
  // As in { token: { value } } and { name: "Authorization", value }.
  const isValue = key === "value" || key === "Value";
  if (isValue && outer !== undefined) return outer;
  const name = isValue ? (object.name ?? object.Name ?? object.key) : key;
  return typeof name === "string" && isCredentialName(name, parent === "headers") ? name : undefined;
}

/** Spans that touch get one mask. */
function replaceSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  const isMasked = new Uint8Array(text.length);
  for (const { start, end } of spans) isMasked.fill(1, start, end);
  for (const { 0: placeholder, index } of text.matchAll(PLACEHOLDER))
    isMasked.fill(0, index, index + placeholder.length);
  let shown = "";
  let position = 0;
  for (let start = isMasked.indexOf(1); start >= 0; start = isMasked.indexOf(1, position)) {
    shown += text.slice(position, start) + MASK;
    position = isMasked.indexOf(0, start);
    if (position < 0) return shown;
  }
  return shown + text.slice(position);
}
