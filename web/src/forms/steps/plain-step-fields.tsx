import type { ReactNode } from "react";
import { NamedValuesField } from "../fields/named-values.tsx";
import { TemplateField } from "../mapping/template-field.tsx";

export function SetFields(): ReactNode {
  const description = "Later steps can pick each of these by its name.";
  return <NamedValuesField name="values" label="Values" description={description} noun="value" keepsEmpty />;
}

export function LogFields(): ReactNode {
  return <TemplateField name="message" label="Message" description="Shown in the run's history." rows={3} />;
}

export function FailFields(): ReactNode {
  return <TemplateField name="message" label="Message" description="Says why the run failed." rows={3} />;
}
