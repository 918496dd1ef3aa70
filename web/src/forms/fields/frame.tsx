import { Input, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { isError } from "../../../../src/core/problem.ts";
import { isUnfilled } from "../unfilled.ts";
import type { Field } from "./form.tsx";
import { Notice } from "./notice.tsx";
import { isPending } from "./pending.ts";

export interface Labelled {
  name: string;
  label: string;
  description?: ReactNode;
}

/** Pending input is left out, as the control that holds it says so itself. */
export function errorOf({ problems, value }: Pick<Field, "problems" | "value">, whenEmpty = "Fill this in."): string {
  const messages = problems
    .filter((problem) => isError(problem) && !isPending(problem))
    .map((problem) => (isUnfilled(problem, value) ? whenEmpty : problem.message));
  return [...new Set(messages)].join(" ");
}

/** Marks a control with its field's path, and puts the field's warnings under it. */
export function Frame({ field, children }: { field: Field; children: ReactNode }): ReactNode {
  return (
    <Stack gap={6} data-field={field.path} miw={0}>
      {children}
      {field.problems
        .filter((problem) => !isError(problem))
        .map(({ message }) => (
          <Notice key={message} tone="warning">
            {message}
          </Notice>
        ))}
    </Stack>
  );
}

interface GroupProps extends Omit<Labelled, "name"> {
  error?: string | undefined;
  children: ReactNode;
}

/** One label over several controls, each of which has a name of its own. */
export function ControlGroup({ label, description, error, children }: GroupProps): ReactNode {
  return (
    <Stack component="fieldset" aria-label={label} gap={5} m={0} p={0} miw={0} bd={0}>
      <div>
        <Input.Label labelElement="div">{label}</Input.Label>
        {description && <Input.Description>{description}</Input.Description>}
      </div>
      {children}
      {error && <Input.Error role="alert">{error}</Input.Error>}
    </Stack>
  );
}
