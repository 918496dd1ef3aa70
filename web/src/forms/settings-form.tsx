import { Code } from "@mantine/core";
import type { ReactNode } from "react";
import type { FormProps } from "./form-props.ts";

export function SettingsForm({ definition }: FormProps): ReactNode {
  return <Code block>{JSON.stringify(definition.settings, null, 2)}</Code>;
}
