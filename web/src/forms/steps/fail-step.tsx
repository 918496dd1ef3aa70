import { IconAlertOctagon } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { messageSummary } from "../summaries.ts";

export const kind: StepKind = {
  type: "fail",
  label: "Fail",
  description: "Stop the run and mark it as failed",
  icon: IconAlertOctagon,
  color: "red",
  blank: () => ({ message: "" }),
  summary: messageSummary,
  Fields: FailFields,
};

function FailFields(): ReactNode {
  return <TemplateField name="message" label="Message" description="Says why the run failed." rows={3} />;
}
