// Keeps pending input with its field while the definition changes around it.
import type { Json } from "../../../../src/core/json.ts";
import { formatPath, parsePath } from "../../../../src/core/problem.ts";
import type { PendingInput } from "../../forms/fields/pending.ts";
import { asList, valueAt } from "../../forms/written.ts";
import type { Draft } from "./draft.ts";
import type { FieldPath } from "./fields.ts";
import { idOf } from "./paths.ts";

export function withPending(draft: Draft, path: string, input: PendingInput | undefined): Draft {
  const others = draft.pending?.filter((each) => each.path !== path) ?? [];
  return holding(draft, input ? [...others, input] : others);
}

/** Pending input follows its field to a new place, and goes when the field is removed. */
export function carryPending(before: Draft, after: Draft): Draft {
  if (before.pending === undefined) return after;
  const carried = before.pending.flatMap((input) => {
    const path = follow(parsePath(input.path), before.definition, after.definition);
    return path ? [{ ...input, path: formatPath(path) }] : [];
  });
  return holding(after, carried);
}

function holding(draft: Draft, pending: PendingInput[]): Draft {
  return { ...draft, pending: pending.length > 0 ? pending : undefined };
}

function follow([key, ...rest]: FieldPath, before: Json | undefined, after: Json | undefined): FieldPath | undefined {
  if (key === undefined) return [];
  const newKey = typeof key === "number" ? newIndex(key, asList(before), asList(after)) : key;
  const [was, is] = [valueAt(before, [key]), valueAt(after, [newKey])];
  const onward = was !== undefined && is === undefined ? undefined : follow(rest, was, is);
  return onward && [newKey, ...onward];
}

/** An item that is found neither by its identity nor by its id was edited in place, or else removed. */
function newIndex(index: number, before: Json[], after: Json[]): number {
  const id = idOf(before[index]);
  const isSame = (item: Json | undefined): boolean => item === before[index] || (id !== undefined && idOf(item) === id);
  const found = isSame(after[index]) ? index : after.findIndex(isSame);
  return found < 0 && before.length === after.length ? index : found;
}
