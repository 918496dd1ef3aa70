// A stored input has placeholders for secrets. The real one is made again for each attempt, and is never stored.
import type { Scope } from "../expression/expression.ts";
import { Meter } from "../expression/meter.ts";
import { toJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import type { StepDefinition } from "../steps/step.ts";
import { listWords } from "../wording.ts";
import { idempotencyKeyOf, type Run, type StepRecord } from "./run.ts";
import { variablesOf } from "./variables.ts";

export interface Revealed {
  input: Json;
  /** The values that expressions made from a secret, each with that secret's name. */
  derived: Map<string, string>;
}

/** All but the secrets is as it was when the run entered the step, so every attempt sends the same content. */
export function revealInput(run: Run, step: StepDefinition, secrets: Map<string, string>): Revealed {
  const { startedAt, vars = {} } = run.progress.step as StepRecord;
  const meter = new Meter(LIMITS.workPerStep);
  const derived: Revealed["derived"] = new Map();
  let shown: Set<string> | undefined;
  const scope: Scope = {
    variables: { ...variablesOf(run, vars, startedAt), secrets },
    meter,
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
    const { input } = step.enter({
      ...scope,
      now: startedAt,
      key: run.key,
      idempotencyKey: idempotencyKeyOf(run, step.id),
    });
    return { input: toJson(input, meter), derived };
  } catch (error) {
    // Other messages quote the value that they refuse.
    if (!(error instanceof InvalidValue) || error.code === "expression_failed") throw error;
    const names = listWords([...secrets.keys()], "or");
    throw new InvalidValue(
      error.code,
      `The value of the secret ${names} does not fit its field. Correct it, and retry.`,
    );
  }
}

function textsIn(value: Json): string[] {
  if (typeof value === "object") return Object.values(value ?? []).flatMap(textsIn);
  return typeof value === "boolean" ? [] : [String(value)];
}
