import { namedValues, render } from "../expression/fields.ts";
import { defineStep, type Entry } from "./step.ts";

export const set = defineStep({
  type: "set",
  summary: "Computes values for later steps.",
  fields: { values: namedValues.describe("Later steps read each as steps.ID.NAME.") },
  behaviour: ({ values }) => ({
    outputFields: Object.keys(values),
    enter: (context): Entry => ({ kind: "finish", input: {}, output: render(values, context) }),
  }),
});
