import { Code } from "@mantine/core";
import type { ReactNode } from "react";
import type { FormProps } from "./form-props.ts";
import { asList } from "./written.ts";

export function StepForm({ definition, index }: FormProps & { index: number }): ReactNode {
  return <Code block>{JSON.stringify(asList(definition.steps)[index], null, 2)}</Code>;
}
