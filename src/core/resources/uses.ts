// Which secrets, connections, topics and other automations an automation names, and whether a workspace has them.

import { AUTOMATION_NAME } from "../automation/name.ts";
import type { PlacedExpression } from "../expression/fields.ts";
import { isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { NEEDS_PUBLIC_URL } from "../links/addresses.ts";
import { errorAt, type Path, type Problem, warningAt } from "../problem.ts";
import type { StepType } from "../steps/step.ts";
import { nearest, quote, suggest } from "../wording.ts";
import { type ConnectionType, STEP_TYPE_OF } from "./connection.ts";
import { RESOURCE_NAME } from "./names.ts";

export interface ResourceUse {
  kind: "secret" | "connection" | "topic" | "automation";
  name: string;
  /** The secret is a key for signatures. */
  isSigning?: true;
  stepType: string;
  path: Path;
}

/** What a workspace has. */
export interface Inventory {
  secrets: string[];
  /** Why this secret will not do for a signature, if so. */
  signingWarning?(name: string): string | undefined;
  variables: string[];
  topics: string[];
  /** Whether the server has an address for links to lead to. */
  hasPublicUrl: boolean;
  connections: Map<string, ConnectionType>;
}

interface WrittenStep {
  written: Json;
  type: StepType | undefined;
  expressions: PlacedExpression[];
}

/** It is read from the steps as written, so that a wrong field hides no missing secret. */
export function usesIn(steps: WrittenStep[]): ResourceUse[] {
  return steps.flatMap(({ written, type, expressions }, index): ResourceUse[] => {
    if (type === undefined || !isObject(written)) return [];
    const named = Object.entries(type.resources).flatMap(([field, declared]): Omit<ResourceUse, "stepType">[] => {
      const name = written[field];
      const form = declared === "automation" ? AUTOMATION_NAME : RESOURCE_NAME;
      if (typeof name !== "string" || !form.test(name) || declared === undefined) return [];
      const use = { name, path: [field] };
      return [declared === "signingSecret" ? { ...use, kind: "secret", isSigning: true } : { ...use, kind: declared }];
    });
    const read = expressions.flatMap(({ path, expression }) =>
      type.provides(path[0], written).includes("secrets")
        ? expression.secrets.map((name) => ({ kind: "secret" as const, name, path }))
        : [],
    );
    const inner = (type.innerConnections?.(written) ?? []).flatMap(({ name, ...use }) =>
      typeof name === "string" && RESOURCE_NAME.test(name) ? [{ ...use, name, kind: "connection" as const }] : [],
    );
    return [...named, ...inner, ...read].map((use) => ({
      stepType: type.type,
      ...use,
      path: ["steps", index, ...use.path],
    }));
  });
}

/** Leaves automations to `checkCalls`. */
export function checkUses(uses: ResourceUse[], inventory: Inventory): Problem[] {
  const { secrets, connections, topics } = inventory;
  const problems: Problem[] = [];
  for (const { kind, name, isSigning, stepType, path } of uses) {
    if (problems.length > LIMITS.problems) break;
    if (kind === "automation") continue;
    if (kind === "topic") {
      if (!inventory.hasPublicUrl) problems.push(errorAt(path, "no_public_url", `A topic ${NEEDS_PUBLIC_URL}`));
      if (!topics.includes(name))
        problems.push(
          errorAt(path, "unknown_topic", `There is no topic ${quote(name)}. ${fixFor(kind, name, topics)}`),
        );
      continue;
    }
    if (kind === "secret") {
      const warning = isSigning && inventory.signingWarning?.(name);
      if (warning) problems.push(warningAt(path, "invalid_secret", warning));
      if (secrets.includes(name)) continue;
      const message = isSigning
        ? noSecretNamed(name, secrets)
        : `There is no secret ${quote(name)}. ${fixFor(kind, name, secrets)}`;
      problems.push(errorAt(path, "unknown_secret", message));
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

/** For a field that takes a secret's name. What it holds is not repeated, since that is often the value. */
export function noSecretNamed(name: string, known: string[]): string {
  return `No secret has this name. Give a secret's name here, not its value. ${fixFor("secret", name, known)}`;
}

function fixFor(kind: ResourceUse["kind"], name: string, known: string[]): string {
  if (nearest(name, known) !== undefined) return suggest(name, known);
  const add = `An admin can add it in the settings, or with "belfry ${kind}s set".`;
  return known.length === 0 ? add : `${suggest(name, known)} ${add}`;
}
