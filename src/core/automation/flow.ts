// The paths between steps. It is read from the steps as written, so that it can be checked even
// when their other fields are wrong.
import type { PlacedExpression } from "../expression/fields.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { errorAt, type Path, type Problem, warningAt } from "../problem.ts";
import { END, type StepDefinition, type StepType } from "../steps/step.ts";
import { STEP_TYPES } from "../steps/step-types.ts";
import { quote, shorten, suggest } from "../wording.ts";

// Those of all types, so that a step with a misspelt type still leads where it says.
const PATH_FIELDS = [
  "next",
  ...new Set(STEP_TYPES.flatMap(({ paths }) => paths.map(({ field }) => field))),
  "on_error",
];

export interface FlowNode {
  index: number;
  id: string;
  /** Missing if the step's fields are wrong. */
  definition: StepDefinition | undefined;
  expressions: PlacedExpression[];
  /** The local variables that the expressions in a field see. */
  provides(field: PropertyKey | undefined): string[];
  next: string;
  onError: string | undefined;
  exits: Exit[];
}

export interface Exit {
  path: Path;
  /** Null for the end of the run. */
  to: FlowNode | null;
  /** Fixed waiting that only a run which leaves this way has done. */
  waitMs?: number | undefined;
}

export interface Flow {
  nodes: FlowNode[];
  byId: Map<string, FlowNode>;
  /** The steps that a run can reach, each after all that can lead to it. Empty if there is a cycle. */
  order: FlowNode[];
}

export interface ReadStep {
  written: Json;
  type: StepType | undefined;
  definition: StepDefinition | undefined;
  expressions: PlacedExpression[];
}

export function readFlow(steps: ReadStep[], problems: Problem[]): Flow {
  const fields = steps.map(({ written }) => (isObject(written) ? written : {}));
  const ids = fields.map(({ id }, index) => (typeof id === "string" ? id : `step ${index + 1}`));
  const byId = new Map<string, FlowNode>();
  const nodes = steps.map(({ type, definition, expressions }, index): FlowNode => {
    const { next, on_error } = fields[index] as JsonObject;
    const id = ids[index] as string;
    const node: FlowNode = {
      index,
      id,
      definition,
      expressions,
      provides: (field) => type?.provides(field, fields[index] as JsonObject) ?? [],
      next: typeof next === "string" ? next : (ids[index + 1] ?? END),
      onError: typeof on_error === "string" ? on_error : undefined,
      exits: [],
    };
    const twin = byId.get(id);
    if (twin) {
      const message = `Step ${twin.index + 1} already has the id ${quote(id)}. Give each step its own.`;
      problems.push(errorAt(["steps", index, "id"], "invalid_field", message));
    } else byId.set(id, node);
    return node;
  });

  let isWhole = true;
  for (const node of nodes) {
    const written = fields[node.index] as JsonObject;
    const continues = steps[node.index]?.type?.continues ?? true;
    if (!continues) node.exits.push(...(node.onError === undefined ? [{ path: [], to: null }] : []));
    else if (typeof written.next !== "string") node.exits.push({ path: [], to: nodes[node.index + 1] ?? null });
    const awaits = node.definition?.awaits;
    if (awaits?.onTimeout !== undefined && written.on_timeout === undefined) {
      node.exits.push({ path: ["timeout"], to: null, waitMs: awaits.fixedTimeoutMs });
    }
    for (const [path, target] of writtenPaths(written)) {
      const to = target === END ? null : byId.get(target);
      if (to === undefined) {
        isWhole = false;
        const fix = problems.length > LIMITS.problems ? "" : suggest(target, [...byId.keys(), END]);
        const message = `There is no step ${quote(target)}. ${fix}`;
        problems.push(errorAt(["steps", node.index, ...path], "unknown_step", message));
      }
      const waitMs = path[0] === "on_timeout" ? awaits?.fixedTimeoutMs : undefined;
      if (continues || path[0] !== "next") node.exits.push({ path, to: to ?? null, waitMs });
    }
  }

  const { reached, hasCycle } = walk(nodes, problems);
  // A misspelt path strands the step that it meant, and one message about that is enough.
  if (isWhole) warnOfUnreached(nodes, new Set(reached), problems);
  return { nodes, byId, order: hasCycle ? [] : reached };
}

function writtenPaths(step: JsonObject): [Path, string][] {
  const own = PATH_FIELDS.map((name): [Path, Json | undefined] => [[name], step[name]]);
  const cases = (Array.isArray(step.cases) ? step.cases : []).map((each, index): [Path, Json | undefined] => [
    ["cases", index, "next"],
    isObject(each) ? each.next : undefined,
  ]);
  return [...cases, ...own].filter((entry): entry is [Path, string] => typeof entry[1] === "string");
}

function walk(nodes: FlowNode[], problems: Problem[]): { reached: FlowNode[]; hasCycle: boolean } {
  const finished = new Set<FlowNode>();
  const trail = new Set<FlowNode>();
  let hasCycle = false;
  const visit = (node: FlowNode | undefined): void => {
    if (node === undefined || finished.has(node)) return;
    trail.add(node);
    const reported = new Set<FlowNode>();
    for (const { path, to } of node.exits) {
      if (to === null || reported.has(to)) continue;
      if (!trail.has(to)) visit(to);
      else {
        hasCycle = true;
        reported.add(to);
        problems.push(errorAt(["steps", node.index, ...path], "cycle", describeCycle([...trail], to, path)));
      }
    }
    trail.delete(node);
    finished.add(node);
  };
  visit(nodes[0]);
  const reached = [...finished].reverse();
  nodes.forEach(visit);
  return { reached, hasCycle };
}

function describeCycle(trail: FlowNode[], to: FlowNode, path: Path): string {
  const circle = shorten([...trail.slice(trail.indexOf(to)), to].map(({ id }) => id).join(" → "), 300);
  const fix =
    path.length === 0
      ? 'This step goes on to the next in the list. Give it "next: end".'
      : `Lead this path to a later step or to "${END}".`;
  return `The steps go in a circle: ${circle}. ${fix}`;
}

function warnOfUnreached(nodes: FlowNode[], reached: Set<FlowNode>, problems: Problem[]): void {
  for (const { index, id } of nodes.filter((node) => !reached.has(node))) {
    const message = `No path leads to ${quote(id)}, so it never runs. Lead a path to it, or remove it.`;
    problems.push(warningAt(["steps", index], "unreachable_step", message));
  }
}
