// A stored input has placeholders for secrets and for the tokens of links. The real one is made again for each attempt, and is never stored.
import type { Scope } from "../expression/expression.ts";
import { Meter } from "../expression/meter.ts";
import { toJson } from "../expression/values.ts";
import { isContainer, type Json, type JsonObject, mapValues } from "../json.ts";
import { stringifyJson } from "../json-text.ts";
import { LIMITS } from "../limits.ts";
import type { Tokens } from "../links/addresses.ts";
import { placeholdersOf } from "../links/addresses.ts";
import { InvalidValue } from "../problem.ts";
import { placeholderFor } from "../resources/names.ts";
import type { StepDefinition } from "../steps/step.ts";
import { listWords } from "../wording.ts";
import { listsReadBy, loadLists } from "./lists.ts";
import { idempotencyKeyOf, type Run, type StepRecord } from "./run.ts";
import { variablesOf } from "./variables.ts";

export interface Revealed {
  input: Json;
  /** The values that expressions made from a secret, each with that secret's name. */
  derived: Map<string, string>;
}

/**
 * All but the secrets is as it was when the run entered the step, so every attempt sends the same content.
 * `lists` has the stored lists that the step reads, by their positions.
 */
export function revealInput(
  run: Run,
  step: StepDefinition,
  secrets: Map<string, string>,
  lists = new Map<number, Json[]>(),
  tokens?: Tokens,
): Revealed {
  const { startedAt, vars = {}, input: stored, addresses } = run.progress.step as StepRecord;
  const meter = new Meter(LIMITS.workPerStep);
  const derived: Revealed["derived"] = new Map();
  let shown: Set<string> | undefined;
  const variables = variablesOf(run, vars, startedAt);
  const plain = { variables, meter: new Meter(LIMITS.workPerStep), isRepeat: true };
  for (const each of [{ variables, meter }, plain])
    loadLists(each, listsReadBy(run, step.expressions), ({ position }) => lists.get(position) as Json[]);
  const scope: Scope = {
    variables: { ...variables, secrets },
    meter,
    isRepeat: true,
    onSecretRead: ({ secrets: [name], source }, value) => {
      for (const text of textsIn(toJson(value, meter))) {
        if (text === secrets.get(name as string) || derived.size >= LIMITS.derivedValuesMasked) continue;
        // Data that merely stands beside a secret, in a list or a map, is no secret.
        shown ??= new Set(textsIn([run.trigger.data, run.progress.outputs, vars]));
        if (!shown.has(text) && !source.includes(text)) derived.set(text, name as string);
      }
    },
  };
  try {
    const facts = { now: startedAt, key: run.key, idempotencyKey: idempotencyKeyOf(run, step.id) };
    const inputIn = (each: Scope, given?: Tokens): Json =>
      toJson(step.enter({ ...each, ...facts, publicUrl: addresses?.publicUrl, tokens: given }).input, each.meter);
    const revealed = inputIn(scope, tokens);
    const concealed = inputIn(plain);
    const placeholders = [...[...secrets.keys()].map(placeholderFor), ...placeholdersOf(addresses)];
    return { input: withSecrets(stored, concealed, revealed, placeholders), derived };
  } catch (error) {
    // Other messages quote the value that they refuse.
    if (!(error instanceof InvalidValue) || error.code === "expression_failed" || secrets.size === 0) throw error;
    const names = listWords([...secrets.keys()], "or");
    throw new InvalidValue(
      error.code,
      `The value of the secret ${names} does not fit its field. Correct it, and retry.`,
    );
  }
}

/**
 * The stored input goes out, even if this release would write it another way. Only its placeholders are filled,
 * with what stands in their places when the input is made again with the secrets.
 */
function withSecrets(stored: Json, concealed: Json, revealed: Json, placeholders: string[]): Json {
  if (stringifyJson(stored) === stringifyJson(concealed)) return revealed;
  if (isContainer(stored) && isContainer(concealed) && isContainer(revealed)) {
    const at = (all: Json, key: string | number): Json => (all as JsonObject)[key] ?? null;
    const fill = (part: Json, key: string | number): Json =>
      withSecrets(part, at(concealed, key), at(revealed, key), placeholders);
    return Array.isArray(stored) ? stored.map(fill) : mapValues(stored as JsonObject, fill);
  }
  // No place's encoding changes a placeholder.
  if (!textsIn(stored).some((text) => placeholders.some((each) => text.includes(each)))) return stored;
  if (typeof stored !== "string" || typeof concealed !== "string" || typeof revealed !== "string") return revealed;
  const pattern = new RegExp(placeholders.map((each) => each.replaceAll("*", "\\*")).join("|"), "g");
  const values = textsBetween(concealed.split(pattern), revealed);
  if (values?.length !== stored.match(pattern)?.length) return revealed;
  return stored.replace(pattern, () => values?.shift() as string);
}

/** What `text` has between the given parts, if it consists of them in order. */
function textsBetween([first = "", ...parts]: string[], text: string): string[] | undefined {
  if (!text.startsWith(first)) return undefined;
  const between: string[] = [];
  let from = first.length;
  for (const [index, part] of parts.entries()) {
    const at = index === parts.length - 1 ? text.length - part.length : text.indexOf(part, from);
    if (at < from || !text.startsWith(part, at)) return undefined;
    between.push(text.slice(from, at));
    from = at + part.length;
  }
  return between;
}

function textsIn(value: Json): string[] {
  if (isContainer(value)) return Object.values(value).flatMap(textsIn);
  return value === null || typeof value === "boolean" ? [] : [String(value)];
}
