// A step that collects its trigger's type takes events that would else start runs, so each run has to get there.

import type { JsonObject } from "../json.ts";
import type { Path, Problem } from "../problem.ts";
import { errorAt } from "../problem.ts";
import type { StepDefinition } from "../steps/step.ts";
import { quote } from "../wording.ts";
import type { Trigger } from "./automation.ts";
import type { Flow, FlowNode } from "./flow.ts";
import type { Settings } from "./settings.ts";

export function collectsTrigger(step: StepDefinition | undefined, trigger: Trigger | undefined): boolean {
  if (step?.collects === undefined || trigger?.type !== "event") return false;
  return step.awaits?.types.some((type) => trigger.event.includes(type)) === true;
}

export function checkCollectSteps(
  { order }: Flow,
  trigger: Trigger | undefined,
  settings: Settings | undefined,
  written: JsonObject[],
): Problem[] {
  const problems: Problem[] = [];
  const [node, second] = order.filter(({ definition }) => collectsTrigger(definition, trigger));
  if (node === undefined) return problems;
  const refuse = (path: Path, message: string): number => problems.push(errorAt(path, "invalid_collect", message));
  const name = quote(node.id);
  const collects = `${name} collects the type of event that starts the run`;
  if (second) refuse(["steps", second.index, "event"], `${collects}, and only one step can. Choose other types here.`);
  if (settings?.overlap === "skip" || settings?.overlap === "replace") {
    const loss = settings.overlap === "skip" ? "come while a run is sending" : "a replaced run has collected";
    refuse(["settings", "overlap"], `${collects}, so the events that ${loss} would be lost. Use allow or queue.`);
  }
  const readsSteps = node.definition?.awaits?.where?.reads.some(([variable]) => variable === "steps");
  if (readsSteps)
    refuse(["steps", node.index, "where"], `${collects}, from the start on. So its "where" cannot read other steps.`);
  const before = stepsBefore(order, node);
  const branch = before.find(({ definition }) => definition?.type === "branch");
  const leak = branch ? [] : before.flatMap((each) => waysPast(each, [...before, node], written[each.index]));
  if (branch)
    refuse(["steps", branch.index], `${collects}, so no branch can come before it. Use "where", or branch after it.`);
  else if (leak[0])
    refuse(leak[0], `${collects}, and a run that goes this way would drop its events. Lead this path to ${name}.`);
  return problems;
}

function stepsBefore(order: FlowNode[], node: FlowNode): FlowNode[] {
  const leading = new Set<FlowNode | null>([node]);
  for (const each of order.toReversed()) if (each.exits.some(({ to }) => leading.has(to))) leading.add(each);
  return order.filter((each) => each !== node && leading.has(each));
}

/** The fields by which a run can leave a step for any but some others. */
function waysPast({ index, exits }: FlowNode, allowed: (FlowNode | null)[], written: JsonObject | undefined): Path[] {
  const paths = exits.filter(({ to }) => !allowed.includes(to)).map(({ path }) => path);
  if (written?.not_after !== undefined && written.on_past === undefined) paths.push(["not_after"]);
  return paths.map((path) => ["steps", index, ...path]);
}
