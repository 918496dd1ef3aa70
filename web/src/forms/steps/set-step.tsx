import { IconVariable } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { NamedValuesField } from "../fields/named-values.tsx";
import type { StepKind } from "../step-kind.ts";
import { setSummary } from "../summaries.ts";

export const kind: StepKind = {
  type: "set",
  label: "Set values",
  description: "Work out values for later steps",
  icon: IconVariable,
  color: "cyan",
  blank: () => ({ values: {} }),
  summary: setSummary,
  Fields: SetFields,
};

function SetFields(): ReactNode {
  const description = "Later steps can pick each of these by its name.";
  return <NamedValuesField name="values" label="Values" description={description} noun="value" keepsEmpty />;
}
