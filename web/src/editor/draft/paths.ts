// Where the steps of a draft lead. Unlike the check's reading, it takes any draft, however unfinished.
import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import { END } from "../../../../src/core/steps/step.ts";
import { findStepType } from "../../../../src/core/steps/step-types.ts";
import { asWord, valueAt } from "../../forms/written.ts";
import type { FieldPath } from "./fields.ts";

/** A step by its place in the list, since ids may be missing or doubled. */
export type Origin = number | "trigger";

export type Target = number | "end" | { unknown: string };

/** One way out of a step or the trigger. */
export interface Outlet {
  from: Origin;
  field: FieldPath;
}

export interface Exit extends Outlet {
  to: Target;
}

export const NEXT: FieldPath = ["next"];

export function isNext(field: FieldPath): boolean {
  return field[0] === "next";
}

export function stepsOf({ steps }: JsonObject): Json[] {
  return Array.isArray(steps) ? steps : [];
}

export function idOf(step: Json | undefined): string | undefined {
  return isObject(step) && typeof step.id === "string" ? step.id : undefined;
}

export function nameOf(step: Json | undefined, index: number): string {
  return idOf(step) || `step ${index + 1}`;
}

export function typeOf(step: Json | undefined): string {
  return isObject(step) && typeof step.type === "string" ? asWord(step.type) : "";
}

export function continues(step: Json | undefined): boolean {
  return findStepType(typeOf(step))?.continues ?? true;
}

/** A doubled id means the first step that has it. */
export function indexById(steps: Json[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, step] of steps.entries()) {
    const id = idOf(step);
    if (id !== undefined && id !== END && !indexes.has(id)) indexes.set(id, index);
  }
  return indexes;
}

/** The fields of a step that name another, with those names. */
export function writtenPaths(step: Json | undefined): [FieldPath, string][] {
  if (!isObject(step)) return [];
  const cases = Array.isArray(step.cases) ? step.cases.map((_, index) => ["cases", index, "next"]) : [];
  const named = Object.keys(step).filter((name) => name.startsWith("on_") && name !== "on_error");
  return [NEXT, ...cases, ...named.map((name) => [name]), ["on_error"]].flatMap((field): [FieldPath, string][] => {
    const name = valueAt(step, field);
    return typeof name === "string" ? [[field, name]] : [];
  });
}

/** Every path that a run could take, the trigger's first. Of one step's, `next` is first. */
export function exitsOf(definition: JsonObject): Exit[] {
  const steps = stepsOf(definition);
  const indexes = indexById(steps);
  const atPlace = (index: number): Target => (index < steps.length ? index : "end");
  const ofStep = (step: Json, from: number): Exit[] => {
    const written = writtenPaths(step).map(
      ([field, name]): Exit => ({ from, field, to: name === END ? "end" : (indexes.get(name) ?? { unknown: name }) }),
    );
    if (!continues(step)) return written.filter(({ field }) => !isNext(field));
    return written.some(({ field }) => isNext(field))
      ? written
      : [{ from, field: NEXT, to: atPlace(from + 1) }, ...written];
  };
  return [{ from: "trigger", field: NEXT, to: atPlace(0) }, ...steps.flatMap(ofStep)];
}

export function keyOf({ from, field }: Outlet): string {
  return [from, ...field].join(".");
}

export function targetOf(definition: JsonObject, outlet: Outlet): Target | undefined {
  const key = keyOf(outlet);
  return exitsOf(definition).find((exit) => keyOf(exit) === key)?.to;
}

export function freshId(steps: Json[], stem: string): string {
  // A path to a step that is missing must not come to mean the new one.
  const taken = new Set([END, ...steps.flatMap((step) => [idOf(step), ...writtenPaths(step).map(([, name]) => name)])]);
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}_${number}`;
  return id;
}
