import { z } from "zod";
import { condition, holds } from "../expression/fields.ts";
import { defineStep, type Entry, path } from "./step.ts";

export const branch = defineStep({
  type: "branch",
  summary: "Takes the path of the first case that holds, or else its own `next`.",
  fields: {
    cases: z
      .array(z.strictObject({ when: condition, next: path }))
      .min(1, 'List at least one case, with "when" and "next".'),
  },
  behaviour: ({ cases }) => ({
    outputFields: [],
    enter(context): Entry {
      const taken = cases.find(({ when }) => holds(when, context));
      return { kind: "finish", input: { matched: taken?.when.source ?? null }, output: null, next: taken?.next };
    },
  }),
});
