import { z } from "zod";
import { automationName } from "../core/automation/name.ts";
import { givenSubject, subjectField } from "../core/event/subject.ts";
import { RUN_STATUSES, type RunStatus } from "../core/run/run.ts";
import { field, key, readKey, runData, timestamp } from "../core/schema/fields.ts";
import { readChoice } from "../core/schema/readers.ts";
import { stepId } from "../core/steps/step.ts";
import { periodFields, withPeriodRule } from "./filter.ts";
import { pageQuery } from "./page.ts";

export const startRequest = z.strictObject({
  data: runData.optional().describe("What the run sees as trigger.data. Default: {}."),
  key: key.nullish().describe("What the run is about, such as an order's id."),
  subject: givenSubject,
  scheduled_at: timestamp.optional().describe("The occurrence to redo. The run starts at once. Default: now."),
});

export const wakeRequest = z.strictObject({
  at: timestamp.optional().describe("The new wake time. Default: now."),
  step: stepId.optional().describe("The step that you saw the run at. If it has left that step, the answer is 409."),
});

export const upgradeRequest = z.strictObject({
  version: z.int().optional().describe("The live version that you mean. If another is live, the answer is 409."),
});

export const wakeWarningsQuery = wakeRequest.pick({ at: true });
export const wakeWarningsView = z.object({
  warnings: z.array(z.string()).describe("What a delay's `window` or `not_after` makes of that wake time."),
});
export type WakeWarningsView = z.output<typeof wakeWarningsView>;

const statuses = field<RunStatus[], string | readonly RunStatus[]>(
  { type: "string", examples: ["waiting", "failed,expired"] },
  (value) => [
    ...new Set(
      [value]
        .flat()
        .flatMap((each) => String(each).split(","))
        .map((each) => readChoice(RUN_STATUSES, each)),
    ),
  ],
);

const search = field<string, string>({ type: "string", examples: ["4tq0bn", "order-17"] }, (value) =>
  readKey(typeof value === "string" ? value.trim() : value),
);

const filterFields = {
  automation: automationName.optional(),
  status: statuses.optional().describe("One status, or several with commas between them."),
  key: key.optional().describe("The whole key, exactly."),
  subject: subjectField.optional().describe("The whole subject, exactly."),
  parent: z.string().max(100).optional().describe("The id of the run or the backfill that started them."),
  search: search
    .optional()
    .describe("A run's id, its last six characters or the start of its key, in any letter case."),
  ...periodFields,
};

export const runFilter = withPeriodRule(z.strictObject(filterFields));
export const runsQuery = withPeriodRule(pageQuery.extend(filterFields));
