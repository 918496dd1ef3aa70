import { writeChain } from "../expression/syntax.ts";
import { LIMITS } from "../limits.ts";
import { errorAt, type Problem } from "../problem.ts";
import { nearest, quote, suggest } from "../wording.ts";
import type { Flow, FlowNode } from "./flow.ts";

const FIELDS_OF_VARIABLES = new Map([
  ["trigger", ["type", "data", "event", "scheduled_at"]],
  ["run", ["id", "key", "accepted_at", "deadline"]],
]);

/** Finds expressions that read what can never be there. */
export function checkReferences(flow: Flow): Problem[] {
  const earlier = earlierSteps(flow);
  const outputs = new Map(flow.nodes.map((node) => [node, new Set(node.definition?.outputFields).add("error")]));

  const faultOf = (reader: FlowNode, [variable = "", name, field]: string[]): string | undefined => {
    if (name === undefined) return undefined;
    if (variable !== "steps") {
      const known = FIELDS_OF_VARIABLES.get(variable);
      if (known === undefined || known.includes(name)) return undefined;
      const meansData = variable === "trigger" && nearest(name, known) === undefined;
      const fix = meansData ? `Did you mean ${writeChain([variable, "data", name])}?` : suggest(name, known);
      return `${variable} has no field ${quote(name)}. ${fix}`;
    }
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
    for (const { path, expression } of node.expressions) {
      if (problems.length > LIMITS.problems) return problems;
      for (const fault of new Set(expression.reads.flatMap((chain) => faultOf(node, chain) ?? []))) {
        const message = `${expression.shown} is not valid. ${fault}`;
        problems.push(errorAt(["steps", node.index, ...path], "invalid_expression", message));
      }
    }
  }
  return problems;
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
