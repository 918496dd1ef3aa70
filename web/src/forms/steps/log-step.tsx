import { IconNotes } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { messageSummary } from "../summaries.ts";

export const kind: StepKind = {
  type: "log",
  label: "Log",
  description: "Write a note into the run's history",
  icon: IconNotes,
  color: "gray",
  blank: () => ({ message: "" }),
  summary: messageSummary,
  Fields: LogFields,
};

function LogFields(): ReactNode {
  return <TemplateField name="message" label="Message" description="Shown in the run's history." rows={3} />;
}
