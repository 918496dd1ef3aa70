// Where a step can be moved without cutting the flow apart.
import type { JsonObject } from "../../../../src/core/json.ts";
import { continues, type Exit, exitsOf, isNext, type Outlet, stepsOf } from "./paths.ts";

export interface Moves {
  /** The paths that the step goes on to change places with its neighbour. Missing if it has none on that side. */
  up: Outlet[] | undefined;
  down: Outlet[] | undefined;
  canGoOn(exit: Exit): boolean;
}

export function movesOf(definition: JsonObject, index: number): Moves {
  const exits = exitsOf(definition);
  const nextOf = (step: unknown): Exit | undefined => exits.find(({ from, field }) => from === step && isNext(field));
  const after = nextOf(index)?.to;
  const goesOn = continues(stepsOf(definition)[index]);
  // Without a step to take its place, the start would fall to one that is meant for a side path.
  const canLeave = index > 0 || typeof after === "number";
  const canGoOn = ({ from, to }: Exit): boolean =>
    canLeave && from !== index && to !== index && (goesOn || to === "end");
  const ifAllowed = (paths: Exit[]): Outlet[] | undefined =>
    paths.length > 0 && paths.every(canGoOn) ? paths : undefined;

  const [before, ...others] = exits.filter(({ to, field }) => to === index && isNext(field));
  return {
    up: ifAllowed(before && others.length === 0 ? exits.filter(({ to }) => to === before.from) : []),
    down: ifAllowed([nextOf(after) ?? []].flat()),
    canGoOn,
  };
}

/** Whether deleting a step would leave the start of every run to one that was not next. */
export function strandsStart(definition: JsonObject, index: number): boolean {
  const after = exitsOf(definition).find(({ from, field }) => from === 0 && isNext(field))?.to;
  return index === 0 && stepsOf(definition).length > 1 && (typeof after !== "number" || after === 0);
}
