// Changes to the flow. Each leaves every other path leading where it led, although a step
// without `next` goes on to whichever follows it in the list.
import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import { END } from "../../../../src/core/steps/step.ts";
import { type FieldPath, withField } from "./fields.ts";
import {
  continues,
  exitsOf,
  freshId,
  idOf,
  indexById,
  isNext,
  NEXT,
  type Origin,
  type Outlet,
  stepsOf,
  type Target,
  typeOf,
} from "./paths.ts";

export interface Edited {
  definition: JsonObject;
  /** What the edit was about, at its new place. */
  focus: Origin;
}

/** A step whose paths hold other steps themselves, so that the list can change under them. */
interface Linked {
  written: Json;
  links: Link[];
}

interface Link {
  field: FieldPath;
  to: Destination;
  isChanged: boolean;
}

interface LinkedOutlet {
  /** Missing for the trigger. */
  origin: Linked | undefined;
  field: FieldPath;
}

/** A string is `end`, or an id that no step has. */
type Destination = Linked | string;

/** Puts a new step on a path, and leads it on to where that path led. */
export function insertStep(definition: JsonObject, { from, field }: Outlet, fields: JsonObject): Edited {
  const list = link(definition);
  const written = { id: freshId(stepsOf(definition), typeOf(fields) || "step"), ...fields };
  const step: Linked = { written, links: [] };
  const longer = putOn(list, step, [{ origin: originOf(list, from), field }]);
  return { definition: unlink(definition, longer), focus: longer.indexOf(step) };
}

/** Takes a step out as deleting does, and puts it on paths that all lead to one place. It keeps its side paths. */
export function moveStep(definition: JsonObject, index: number, outlets: Outlet[]): Edited {
  const list = link(definition);
  const step = list[index] as Linked;
  const after = linkAt(step, NEXT)?.to;
  const paths = outlets.map(({ from, field }) => ({ origin: originOf(list, from), field }));
  const moved = putOn(without(list, step), step, paths);
  // A side path to the next step means "carry on", and would now lead back or skip steps.
  const onward = linkAt(step, NEXT)?.to ?? END;
  for (const { field, to } of step.links)
    if (to === after && to !== END && field[0] !== "cases") lead(step, field, onward);
  return { definition: unlink(definition, moved), focus: moved.indexOf(step) };
}

/** Leads a path elsewhere. The trigger's path always goes to the first step, so that moves a step. */
export function routePath(definition: JsonObject, { from, field }: Outlet, to: number | "end"): Edited {
  const list = link(definition);
  const destination = to === "end" ? END : (list[to] as Linked);
  if (from !== "trigger") lead(list[from] as Linked, field, destination);
  return { definition: unlink(definition, from === "trigger" ? startingAt(list, destination) : list), focus: from };
}

/** The paths that led to the step now lead to what came after it. */
export function deleteStep(definition: JsonObject, index: number): Edited {
  const list = link(definition);
  const doomed = list[index] as Linked;
  const leader = list.find((step) => step !== doomed && step.links.some(({ to }) => to === doomed));
  const kept = without(list, doomed);
  return { definition: unlink(definition, kept), focus: leader ? kept.indexOf(leader) : "trigger" };
}

function originOf(list: Linked[], from: Origin): Linked | undefined {
  return from === "trigger" ? undefined : list[from];
}

function putOn(list: Linked[], step: Linked, paths: LinkedOutlet[]): Linked[] {
  const { origin, field } = paths.find((path) => isNext(path.field)) ?? (paths[0] as LinkedOutlet);
  const onward = origin ? (linkAt(origin, field)?.to ?? END) : (list[0] ?? END);
  if (continues(step.written)) lead(step, NEXT, onward);
  for (const path of paths) if (path.origin) lead(path.origin, path.field, step);

  if (origin === undefined) return [step, ...list];
  if (isNext(field)) return list.toSpliced(list.indexOf(origin) + 1, 0, step);
  return list.toSpliced(typeof onward === "string" || onward === list[0] ? list.length : list.indexOf(onward), 0, step);
}

function without(list: Linked[], step: Linked): Linked[] {
  const after = linkAt(step, NEXT)?.to ?? END;
  const onward = after === step ? END : after;
  const others = list.filter((other) => other !== step);
  for (const other of others) {
    for (const { field, to } of other.links) if (to === step) lead(other, field, onward);
  }
  return list[0] === step ? startingAt(others, onward) : others;
}

function startingAt(list: Linked[], first: Destination): Linked[] {
  return typeof first === "string" ? list : [first, ...list.filter((step) => step !== first)];
}

function linkAt({ links }: Linked, field: FieldPath): Link | undefined {
  return links.find((each) => each.field.join() === field.join());
}

function lead(step: Linked, field: FieldPath, to: Destination): void {
  const existing = linkAt(step, field);
  if (existing) Object.assign(existing, { to, isChanged: true });
  else step.links.push({ field, to, isChanged: true });
}

function link(definition: JsonObject): Linked[] {
  const list = stepsOf(definition).map((written): Linked => ({ written, links: [] }));
  const destinationOf = (to: Target): Destination => {
    if (typeof to === "number") return list[to] as Linked;
    return to === "end" ? END : to.unknown;
  };
  for (const { from, field, to } of exitsOf(definition)) {
    if (from !== "trigger") list[from]?.links.push({ field, to: destinationOf(to), isChanged: false });
  }
  return list;
}

function unlink(definition: JsonObject, list: Linked[]): JsonObject {
  const writtenSteps = (): Json[] => list.map(({ written }) => written);
  const indexes = indexById(writtenSteps());
  const write = (step: Linked, field: FieldPath, value: string | undefined): void => {
    if (isObject(step.written)) step.written = withField(step.written, field, value);
  };
  // A step whose id is missing or doubled needs one of its own before a path can name it.
  const nameFor = (to: Destination): string => {
    if (typeof to === "string") return to;
    const id = idOf(to.written);
    if (id !== undefined && list[indexes.get(id) ?? -1] === to) return id;
    const fresh = freshId(writtenSteps(), id || typeOf(to.written) || "step");
    write(to, ["id"], fresh);
    indexes.set(fresh, list.indexOf(to));
    return fresh;
  };

  for (const [index, step] of list.entries()) {
    const hasOwnNext = isObject(step.written) && typeof step.written.next === "string";
    for (const { field, to, isChanged } of step.links) {
      const goesByDefault = isNext(field) && to === (list[index + 1] ?? END) && (isChanged || !hasOwnNext);
      if (!goesByDefault) write(step, field, nameFor(to));
      else if (isChanged) write(step, field, undefined);
    }
  }
  return { ...definition, steps: writtenSteps() };
}
