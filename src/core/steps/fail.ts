import { text } from "../expression/fields.ts";
import { defineStep, type Entry } from "./step.ts";

export const fail = defineStep({
  type: "fail",
  summary: "Fails the run with a message.",
  fields: { message: text },
  continues: false,
  behaviour: (fields) => ({
    outputFields: [],
    enter(context): Entry {
      const message = fields.message.text(context);
      return { kind: "fail", input: { message }, error: { code: "failed", message } };
    },
  }),
});
