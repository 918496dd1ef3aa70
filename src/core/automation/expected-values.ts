// Warns of values that a run is likely to find missing. Neither is certain: a variable can be set after publishing,
// and a sample need not be complete.

import type { PlacedExpression } from "../expression/fields.ts";
import { writeChain } from "../expression/syntax.ts";
import { isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { formatPath, type Problem, warningAt } from "../problem.ts";
import { nearest, quote, suggest } from "../wording.ts";
import type { Trigger } from "./automation.ts";

interface Known {
  trigger: Trigger | undefined;
  /** The names of the workspace's variables, if there is a workspace to ask. */
  variables: string[] | undefined;
}

interface Lack {
  /** Up to the first name that is missing. */
  chain: string[];
  code: string;
  explain(): string;
}

/** A value that any of the expressions asks about, as with `has()`, is allowed to be missing in all of them. */
export function checkExpectedValues(expressions: PlacedExpression[], { trigger, variables }: Known): Problem[] {
  const sample = sampleOfEveryRun(trigger, expressions);
  const probes = expressions.flatMap(({ expression }) => expression.probes);
  const allowed = new Set(probes.flatMap((chain) => chain.map((_, index) => writeChain(chain.slice(0, index + 1)))));
  const problems = new Map<string, Problem>();
  for (const { path, expression } of expressions) {
    for (const chain of expression.reads) {
      if (problems.size > LIMITS.problems) break;
      const [variable, name] = chain;
      const readsSample =
        name === "data" && (variable === "trigger" || (variable === "event" && path[0] === "trigger"));
      const lack = readsSample ? lackInSample(chain, sample) : lackOfVariable(chain, variables);
      if (lack === undefined || allowed.has(writeChain(lack.chain))) continue;
      problems.set(`${formatPath(path)} ${writeChain(lack.chain)}`, warningAt(path, lack.code, lack.explain()));
    }
  }
  return [...problems.values()];
}

/** Where steps tell several types of event apart, the sample stands for only one of them. */
function sampleOfEveryRun(trigger: Trigger | undefined, expressions: PlacedExpression[]): Json | undefined {
  if (trigger?.type !== "event") return trigger?.type === "schedule" ? undefined : trigger?.sample;
  const reads = expressions.flatMap(({ expression }) => expression.reads);
  const readsType = reads.some(([variable, name]) => variable === "trigger" && name === "event");
  return trigger.event.length > 1 && readsType ? undefined : trigger.sample;
}

function lackOfVariable([variable, name]: string[], known: string[] | undefined): Lack | undefined {
  if (variable !== "vars" || name === undefined || known === undefined || known.includes(name)) return undefined;
  const fix = (): string => closeTo(name, known) ?? 'Add it in the settings, or with "belfry vars set".';
  return {
    chain: [variable, name],
    code: "unknown_variable",
    explain: () => `There is no variable ${quote(name)}, so this cannot be worked out. ${fix()}`,
  };
}

/** What is null or no group in the sample says nothing of the fields within it. */
function lackInSample(chain: string[], value: Json | undefined, depth = 2): Lack | undefined {
  const name = chain[depth];
  if (name === undefined || !isObject(value)) return undefined;
  if (Object.hasOwn(value, name)) return lackInSample(chain, value[name], depth + 1);
  const missing = chain.slice(0, depth + 1);
  const written = writeChain(missing);
  const fix = (): string =>
    closeTo(name, Object.keys(value)) ?? `Add it to the sample, or allow for its absence with has(${written}).`;
  return { chain: missing, code: "not_in_sample", explain: () => `The trigger's sample has no ${written}. ${fix()}` };
}

function closeTo(name: string, known: string[]): string | undefined {
  return nearest(name, known) === undefined ? undefined : suggest(name, known);
}
