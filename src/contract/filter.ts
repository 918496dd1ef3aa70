// What the filters of runs and of events have in common.
import { z } from "zod";
import { formatCount, LIMITS } from "../core/limits.ts";
import { timestamp, withRules } from "../core/schema/fields.ts";

export const periodFields = {
  from: timestamp.optional().describe("Only those accepted at this instant or later."),
  to: timestamp.optional().describe("Only those accepted before this instant."),
};

export function withPeriodRule<Schema extends z.ZodType>(filter: Schema): Schema {
  return withRules(filter, ({ from, to }, report) => {
    if (typeof from === "number" && typeof to === "number" && to <= from)
      report(["to"], 'The period is empty. Give a "to" that is after "from".');
  });
}

export const countView = z.object({
  count: z.int(),
  is_exact: z
    .boolean()
    .describe(`False if more than ${formatCount(LIMITS.matchesCounted)} match. Counting stops there.`),
});
export type CountView = z.output<typeof countView>;
