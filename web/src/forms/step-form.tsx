import type { ReactNode } from "react";
import { findStepType } from "../../../src/core/steps/step-types.ts";
import { Form } from "./fields/form.tsx";
import type { FormProps } from "./form-props.ts";
import { Offering } from "./mapping/field-picker.tsx";
import { linkOffers, offer, offersForStep } from "./mapping/offers.ts";
import { findStepKind } from "./step-kinds.ts";
import { useSecretNames, useVariableOffers } from "./workspace-names.ts";
import { asObject, valueAt } from "./written.ts";

interface StepFormProps extends FormProps {
  index: number;
  /** What the preview supposes that actions give, as typed, by step id. */
  results?: Record<string, string>;
}

/** The fields of a step's own type. The editor shows its id and its plain paths. */
export function StepForm({ index, results, ...props }: StepFormProps): ReactNode {
  const step = asObject(valueAt(props.definition, ["steps", index]));
  const kind = findStepKind(step.type);
  const type = kind && findStepType(kind.type);
  const leaves = ["id", "next", "on_error", ...(type?.paths.map(({ field }) => field) ?? [])].map((name) => [name]);
  const variables = useVariableOffers();
  const secrets = useSecretNames().map((name) => offer("Secrets", ["secrets", name], name, "Never shown in a run"));
  const named = type?.action ? [...linkOffers(step), ...variables, ...secrets] : variables;
  return (
    <Form key={`${index} ${kind?.type}`} {...props} path={["steps", index]} leaves={leaves}>
      <Offering first={() => offersForStep(props.definition, index, results)} last={named}>
        {kind && <kind.Fields index={index} />}
      </Offering>
    </Form>
  );
}
