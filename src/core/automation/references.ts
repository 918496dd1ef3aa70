import { LOCAL_VARIABLES } from "../expression/environment.ts";
import type { PlacedExpression } from "../expression/fields.ts";
import { writeChain } from "../expression/syntax.ts";
import { LIMITS } from "../limits.ts";
import { errorAt, type Path, type Problem } from "../problem.ts";
import { nearest, quote, suggest } from "../wording.ts";
import type { Flow, FlowNode } from "./flow.ts";

const FIELDS_OF_VARIABLES = new Map([
  ["trigger", ["type", "data", "event", "scheduled_at", "occurred_at"]],
  ["run", ["id", "key", "accepted_at", "deadline"]],
  ["response", ["status", "headers", "body"]],
  ["event", ["type", "key", "id", "data", "occurred_at"]],
]);

/** Finds expressions that read what can never be there. */
export function checkReferences(flow: Flow, ofResult: PlacedExpression[]): Problem[] {
  const earlier = earlierSteps(flow);
  const outputs = new Map(flow.nodes.map((node) => [node, new Set(node.definition?.outputFields).add("error")]));

  const faultOf = (reader: FlowNode | null, chain: string[], provided: string[]): string | undefined => {
    const [variable, name, field] = chain;
    if (variable !== "steps" || name === undefined) return faultOfVariable(chain, provided);
    const source = flow.byId.get(name);
    if (source === undefined) return `There is no step ${quote(name)}. ${suggest(name, [...flow.byId.keys()])}`;
    const before = earlier.get(reader);
    if (before !== undefined && (before & bitOf(source)) === 0n) {
      return `The step ${quote(name)} never runs before this one, so it has no output here.`;
    }
    const fields = outputs.get(source) as Set<string>;
    if (field === undefined || source.definition === undefined || fields.has(field)) return undefined;
    return `The step ${quote(name)} has no output ${quote(field)}. ${suggest(field, [...fields])}`;
  };

  const problems: Problem[] = [];
  for (const node of flow.nodes) {
    for (const placed of node.expressions) {
      if (problems.length > LIMITS.problems) return problems;
      const provided = node.provides(placed.path[0]);
      problems.push(...problemsOf(placed, ["steps", node.index], (chain) => faultOf(node, chain, provided)));
    }
  }
  return [...problems, ...ofResult.flatMap((placed) => problemsOf(placed, [], (chain) => faultOf(null, chain, [])))];
}

/** The same for the trigger, which comes before any run, and the settings, which hold at any step. */
export function checkOuterReferences(expressions: PlacedExpression[]): Problem[] {
  return expressions.flatMap((placed) => {
    if (placed.path[1] === "subject") return problemsOf(placed, [], faultInSubject);
    const absent = placed.path[0] === "trigger" ? ["steps", "run"] : ["steps"];
    return problemsOf(placed, [], (chain) =>
      absent.includes(chain[0] as string)
        ? `"${chain[0]}" is not known here. Use event or trigger.`
        : faultOfVariable(chain, ["event"]),
    );
  });
}

/** A subject is worked out before its run exists, whatever starts that. */
function faultInSubject(chain: string[]): string | undefined {
  const [variable = "", name = "key"] = chain;
  if (variable === "run" && name !== "key") return "Only run.key is known here.";
  if (variable === "steps" || variable === "event")
    return `"${variable}" is not known here. Use trigger.data or run.key.`;
  return faultOfVariable(chain, []);
}

/** The same for a webhook source, which sees only the post. */
export function checkSourceReferences(expressions: PlacedExpression[], provided: string[]): Problem[] {
  const known = ["body", "headers", "query", "now", ...provided];
  return expressions.flatMap((placed) =>
    problemsOf(placed, [], ([variable = "", name = ""]) => {
      if (!known.includes(variable)) return `"${variable}" is not known here. ${suggest(variable, known)}`;
      return variable === "headers" && /[A-Z]/.test(name)
        ? `Write a header's name in lower case: ${quote(name.toLowerCase())}.`
        : undefined;
    }),
  );
}

function problemsOf(
  { path, expression }: PlacedExpression,
  at: Path,
  faultOf: (chain: string[]) => string | undefined,
): Problem[] {
  const faults = new Set(expression.reads.flatMap((chain) => faultOf(chain) ?? []));
  return [...faults].map((fault) =>
    errorAt([...at, ...path], "invalid_expression", `${expression.shown} is not valid. ${fault}`),
  );
}

function faultOfVariable([variable = "", name]: string[], provided: string[]): string | undefined {
  const place = LOCAL_VARIABLES.get(variable);
  if (place !== undefined && !provided.includes(variable)) return `"${variable}" is known only ${place}.`;
  const known = FIELDS_OF_VARIABLES.get(variable);
  if (name === undefined || known === undefined || known.includes(name)) return undefined;
  const meansData = known.includes("data") && nearest(name, known) === undefined;
  const fix = meansData ? `Did you mean ${writeChain([variable, "data", name])}?` : suggest(name, known);
  return `${variable} has no field ${quote(name)}. ${fix}`;
}

function bitOf(node: FlowNode): bigint {
  return 1n << BigInt(node.index);
}

/** For each step that a run can reach, the steps that can come before it, as a set of bits. */
function earlierSteps({ order }: Flow): Map<FlowNode | null, bigint> {
  const earlier = new Map<FlowNode | null, bigint>(order.map((node) => [node, 0n]));
  for (const node of order) {
    const upToHere = (earlier.get(node) as bigint) | bitOf(node);
    for (const { to } of node.exits) earlier.set(to, (earlier.get(to) ?? 0n) | upToHere);
  }
  return earlier;
}
