import { isObject, type Json } from "../../../../src/core/json.ts";
import { ON_ERROR } from "../../../../src/core/steps/step.ts";
import { findStepType } from "../../../../src/core/steps/step-types.ts";
import { asText, valueAt } from "../../forms/written.ts";
import type { FieldPath } from "./fields.ts";
import { continues, NEXT, typeOf, writtenPaths } from "./paths.ts";

export interface NamedOutlet {
  field: FieldPath;
  label: string;
  /** What a run does where the path is not set. */
  unset?: string;
}

/** Every path that a step has or could have, in the order in which the canvas draws them. */
export function outletsOf(step: Json | undefined): NamedOutlet[] {
  if (!isObject(step)) return [];
  const cases = Array.isArray(step.cases) ? step.cases : [];
  const named = (findStepType(typeOf(step))?.paths ?? [])
    .filter(({ field, needs }) => needs === undefined || (step[needs] ?? step[field]) !== undefined)
    .map((path): NamedOutlet => ({ ...path, field: [path.field] }));
  // A path that this type of step lacks is an error, but must still be seen and be removable.
  for (const [[field]] of writtenPaths(step)) {
    const name = String(field);
    if (/^on_(?!error$)/.test(name) && !named.some((path) => path.field[0] === name))
      named.push({ field: [name], label: name });
  }
  return [
    ...(continues(step) ? [{ field: NEXT, label: typeOf(step) === "branch" ? "Otherwise" : "Next" }] : []),
    ...cases.map((each, index) => ({
      field: ["cases", index, "next"],
      label: asText(valueAt(each, ["when"])).trim() || `Case ${index + 1}`,
    })),
    ...named,
    { ...ON_ERROR, field: [ON_ERROR.field] },
  ];
}
