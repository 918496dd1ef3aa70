// How a run's JSON refers to large values. Each leaves a null in its place, and is listed under `large` at the root.
// The keys of a root are Belfry's own, so nothing in users' data is ever taken for a reference.
import { isObject, type Json, type JsonObject, setOwn, sizeOf } from "../../core/json.ts";
import { stringifyJson } from "../../core/json-text.ts";
import type { Progress, RunTrigger, StepRecord } from "../../core/run/run.ts";

/** Below this, a copy costs little more than a reference and the query for its value. */
const LARGE_CHARACTERS = 8 * 1024;
const OPENING = '{"large":';

type Path = (string | number)[];

export interface Reference {
  digest: string;
  characters: number;
  /** It stands for what `packJson` makes of the stored value. */
  isPacked?: true;
}

/** A trigger, a run's progress or a step's record, as it is stored. */
export interface Root {
  large?: [Path, Reference][];
}

export interface Place {
  path: Path;
  value: Json;
}

export function largeInTrigger({ data }: RunTrigger): Place[] {
  return isLarge(data) ? [{ path: ["data"], value: data }] : [];
}

export function largeInRecord({ input, output }: StepRecord): Place[] {
  return largeFields(input, "input").concat(largeFields(output, "output"));
}

/** The present step's output stays in the row: each poll replaces it, and a stored value lasts as long as its run. */
export function largeInProgress({ step, outputs, result = null }: Progress): Place[] {
  const places = step ? largeFields(step.input, "step", "input") : [];
  if (isLarge(result)) places.push({ path: ["result"], value: result });
  for (const [index, [, packed]] of outputs.entries()) {
    if (isObject(packed)) places.push(...largeFields(packed.map ?? null, "outputs", index, 1, "map"));
    else places.push(...largeFields(packed, "outputs", index, 1));
  }
  return places;
}

/** By field, since runs that share an event's data or a request's body differ in what is beside it. */
function largeFields(value: Json, ...path: Path): Place[] {
  if (!isLarge(value)) return [];
  if (!isObject(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, field]) =>
    isLarge(field) ? { path: [...path, key], value: field } : [],
  );
}

function isLarge(value: Json): boolean {
  return sizeOf(value, LARGE_CHARACTERS) >= LARGE_CHARACTERS;
}

export function textWithReferences(root: object, places: Place[], refer: (value: Json) => Reference): string {
  if (places.length === 0) return stringifyJson(root);
  const rest = places.reduce((value, { path }) => withNullAt(value, path), root as Json);
  return stringifyJson({ large: places.map(({ path, value }) => [path, refer(value)]), ...(rest as JsonObject) });
}

function withNullAt(value: Json, [key, ...rest]: Path): Json {
  if (key === undefined) return null;
  if (Array.isArray(value)) return value.with(key as number, withNullAt(value[key as number] as Json, rest));
  return { ...(value as JsonObject), [key]: withNullAt((value as JsonObject)[key] as Json, rest) };
}

/** The size of the values that a root's text refers to. */
export function charactersReferredTo(text: string): number {
  if (!text.startsWith(OPENING)) return 0;
  return referencesIn([JSON.parse(text)]).reduce((sum, { characters }) => sum + characters, 0);
}

export function referencesIn(roots: Root[]): Reference[] {
  return roots.flatMap(({ large = [] }) => large.map(([, reference]) => reference));
}

/** Makes a root that was just parsed whole again. */
export function resolveReferences(root: Root, resolve: (reference: Reference) => Json): void {
  for (const [path, reference] of root.large ?? []) {
    const holder = path.slice(0, -1).reduce((value, key) => value[key] as JsonObject, root as JsonObject);
    setOwn(holder, String(path.at(-1)), resolve(reference));
  }
  delete root.large;
}
