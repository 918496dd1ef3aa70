import { text } from "../expression/fields.ts";
import { defineStep, type Entry } from "./step.ts";

export const log = defineStep({
  type: "log",
  summary: "Writes a message into the run's history.",
  fields: { message: text },
  behaviour: ({ message }) => ({
    outputFields: ["message"],
    enter(context): Entry {
      const values = { message: message.text(context) };
      return { kind: "finish", input: values, output: values };
    },
  }),
});
