// Which secrets and connections an automation names, and whether a workspace has them.
import type { PlacedExpression } from "../expression/fields.ts";
import { isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { errorAt, type Path, type Problem } from "../problem.ts";
import type { StepType } from "../steps/step.ts";
import { nearest, quote, suggest } from "../wording.ts";
import { type ConnectionType, STEP_TYPE_OF } from "./connection.ts";
import { RESOURCE_NAME } from "./names.ts";

export interface ResourceUse {
  kind: "secret" | "connection";
  name: string;
  stepType: string;
  path: Path;
}

/** What a workspace has. */
export interface Inventory {
  secrets: string[];
  connections: Map<string, ConnectionType>;
}

interface WrittenStep {
  written: Json;
  type: StepType | undefined;
  expressions: PlacedExpression[];
}

const NAMING_FIELDS = [
  { stepType: "http", field: "sign", kind: "secret" },
  { stepType: "email", field: "connection", kind: "connection" },
  { stepType: "sms", field: "connection", kind: "connection" },
] as const;

/** It is read from the steps as written, so that a wrong field hides no missing secret. */
export function usesIn(steps: WrittenStep[]): ResourceUse[] {
  return steps.flatMap(({ written, type, expressions }, index): ResourceUse[] => {
    if (type === undefined || !isObject(written)) return [];
    const named = NAMING_FIELDS.flatMap(({ stepType, field, kind }) => {
      const name = written[field];
      const isNamed = stepType === type.type && typeof name === "string" && RESOURCE_NAME.test(name);
      return isNamed ? [{ kind, name, path: [field] }] : [];
    });
    const read = expressions.flatMap(({ path, expression }) =>
      type.provides(path[0], written).includes("secrets")
        ? expression.secrets.map((name) => ({ kind: "secret" as const, name, path }))
        : [],
    );
    return [...named, ...read].map((use) => ({ ...use, stepType: type.type, path: ["steps", index, ...use.path] }));
  });
}

export function checkUses(uses: ResourceUse[], { secrets, connections }: Inventory): Problem[] {
  const problems: Problem[] = [];
  for (const { kind, name, stepType, path } of uses) {
    if (problems.length > LIMITS.problems) break;
    if (kind === "secret") {
      if (secrets.includes(name)) continue;
      problems.push(
        errorAt(path, "unknown_secret", `There is no secret ${quote(name)}. ${fixFor(kind, name, secrets)}`),
      );
      continue;
    }
    const type = connections.get(name);
    if (type && STEP_TYPE_OF[type] === stepType) continue;
    const fitting = [...connections].filter(([, each]) => STEP_TYPE_OF[each] === stepType).map(([each]) => each);
    const message = type
      ? `The connection ${quote(name)} is for ${STEP_TYPE_OF[type]}, not ${stepType}. ${suggest(name, fitting)}`
      : `There is no connection ${quote(name)}. ${fixFor(kind, name, fitting)}`;
    problems.push(errorAt(path, "unknown_connection", message));
  }
  return problems;
}

function fixFor(kind: ResourceUse["kind"], name: string, known: string[]): string {
  if (nearest(name, known) !== undefined) return suggest(name, known);
  const add = `An admin can add it in the settings, or with "belfry ${kind}s set".`;
  return known.length === 0 ? add : `${suggest(name, known)} ${add}`;
}
