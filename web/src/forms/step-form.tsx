import type { ComponentType, ReactNode } from "react";
import { DelayFields } from "./delay/delay-fields.tsx";
import { Form } from "./fields/form.tsx";
import type { FormProps } from "./form-props.ts";
import { Offering } from "./mapping/field-picker.tsx";
import { offer, offersForStep } from "./mapping/offers.ts";
import { findStepKind } from "./step-kinds.ts";
import { BranchFields } from "./steps/branch-fields.tsx";
import { EmitFields, WaitFields } from "./steps/event-step-fields.tsx";
import { HttpFields } from "./steps/http-fields.tsx";
import { EmailFields, SmsFields } from "./steps/message-fields.tsx";
import { FailFields, LogFields, SetFields } from "./steps/plain-step-fields.tsx";
import { useSecretNames, useVariableOffers } from "./workspace-names.ts";
import { asObject, valueAt } from "./written.ts";

const STEP_FIELDS: Record<string, ComponentType<{ index: number }>> = {
  delay: DelayFields,
  wait: WaitFields,
  branch: BranchFields,
  set: SetFields,
  log: LogFields,
  fail: FailFields,
  emit: EmitFields,
  http: HttpFields,
  email: EmailFields,
  sms: SmsFields,
};
const READ_SECRETS = ["http", "email", "sms"];

/** The fields of a step's own type. The editor shows its id and its plain paths. */
export function StepForm({ index, ...props }: FormProps & { index: number }): ReactNode {
  const kind = findStepKind(asObject(valueAt(props.definition, ["steps", index])).type);
  const Fields = kind && STEP_FIELDS[kind.type];
  const leaves = ["id", "next", "on_error", ...(kind?.paths.map(({ field }) => field) ?? [])].map((name) => [name]);
  const variables = useVariableOffers();
  const secrets = useSecretNames().map((name) => offer("Secrets", ["secrets", name], name, "Never shown in a run"));
  const named = READ_SECRETS.includes(kind?.type ?? "") ? [...variables, ...secrets] : variables;
  return (
    <Form key={`${index} ${kind?.type}`} {...props} path={["steps", index]} leaves={leaves}>
      <Offering first={() => offersForStep(props.definition, index)} last={named}>
        {Fields && <Fields index={index} />}
      </Offering>
    </Form>
  );
}
