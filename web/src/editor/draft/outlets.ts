import { isObject, type Json } from "../../../../src/core/json.ts";
import { findStepKind } from "../../forms/step-kinds.ts";
import { asText, valueAt } from "../../forms/written.ts";
import type { FieldPath } from "./fields.ts";
import { continues, NEXT, typeOf, writtenPaths } from "./paths.ts";

export interface NamedOutlet {
  field: FieldPath;
  label: string;
}

/** Every path that a step has or could have, in the order in which the canvas draws them. */
export function outletsOf(step: Json | undefined): NamedOutlet[] {
  if (!isObject(step)) return [];
  const cases = Array.isArray(step.cases) ? step.cases : [];
  const named = new Map((findStepKind(step.type)?.paths ?? []).map(({ field, label }) => [field, label]));
  // A path that this type of step lacks is an error, but must still be seen and be removable.
  for (const [[field]] of writtenPaths(step)) {
    if (/^on_(?!error$)/.test(String(field)) && !named.has(String(field))) named.set(String(field), String(field));
  }
  return [
    ...(continues(step) ? [{ field: NEXT, label: typeOf(step) === "branch" ? "Otherwise" : "Next" }] : []),
    ...cases.map((each, index) => ({
      field: ["cases", index, "next"],
      label: asText(valueAt(each, ["when"])).trim() || `Case ${index + 1}`,
    })),
    ...[...named].map(([field, label]) => ({ field: [field], label })),
    { field: ["on_error"], label: "If it fails" },
  ];
}
