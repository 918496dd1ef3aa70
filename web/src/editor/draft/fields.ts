// Writes one field of a definition. All else keeps its place and its identity.
import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import { valueAt } from "../../forms/written.ts";

export type FieldPath = readonly (string | number)[];

/** Undefined removes the field. Whatever is missing on the way to it is made. */
export function withField(root: JsonObject, path: FieldPath, value: Json | undefined): JsonObject {
  if (valueAt(root, path) === value) return root;
  const changed = replaced(root, path, value);
  return isObject(changed) ? changed : root;
}

function replaced(parent: Json | undefined, [key, ...rest]: FieldPath, value: Json | undefined): Json | undefined {
  if (key === undefined) return value;
  const child = replaced(valueAt(parent, [key]), rest, value);
  if (typeof key === "number") {
    const items = Array.isArray(parent) ? parent : [];
    return child === undefined ? items.toSpliced(key, 1) : items.toSpliced(key, 1, child);
  }
  const fields = isObject(parent) ? parent : {};
  if (child !== undefined) return { ...fields, [key]: child };
  return Object.fromEntries(Object.entries(fields).filter(([name]) => name !== key));
}
