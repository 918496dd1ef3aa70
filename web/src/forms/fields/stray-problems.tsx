import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { formatPath, isError, isWithin, type Problem } from "../../../../src/core/problem.ts";
import type { FormProps } from "../form-props.ts";
import { asObject, type FieldPath, valueAt } from "../written.ts";
import { Notice } from "./notice.tsx";
import { isPending } from "./pending.ts";

/** The problems that have no control to stand beside, such as a misspelt field typed as YAML. */
export function StrayProblems({ path, ...form }: FormProps & { path: FieldPath }): ReactNode {
  const fieldOf = (problem: Problem, within: FieldPath): FieldPath | undefined => {
    const value = valueAt(form.definition, within);
    const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(asObject(value));
    const inner = keys.map((key) => [...within, key]).find((each) => isWithin(problem.path, formatPath(each)));
    return inner === undefined || formatPath(inner) === problem.path ? inner : fieldOf(problem, inner);
  };
  return form.problems.map((problem) => {
    const field = isError(problem) && !isPending(problem) && !form.readOnly ? fieldOf(problem, path) : undefined;
    return (
      <Notice key={problem.path + problem.message} tone={problem.severity}>
        {problem.message}
        {field && typeof field.at(-1) === "string" && (
          <Button size="compact-xs" variant="default" onClick={() => form.onChange(field, undefined)}>
            Remove “{field.at(-1)}”
          </Button>
        )}
      </Notice>
    );
  });
}
