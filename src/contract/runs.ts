import { z } from "zod";
import { automationName } from "../core/automation/schema.ts";
import { RUN_STATUSES } from "../core/run/run.ts";
import { field, key, runData, timestamp } from "../core/schema/fields.ts";
import { readChoice } from "../core/schema/readers.ts";
import { pageQuery } from "./page.ts";

export const startRequest = z.strictObject({
  data: runData.optional().describe("What the run sees as trigger.data. Default: {}."),
  key: key.nullish().describe("What the run is about, such as an order's id."),
  scheduled_at: timestamp.optional().describe("The occurrence to redo. The run starts at once. Default: now."),
});

export const wakeRequest = z.strictObject({
  at: timestamp.optional().describe("The new wake time. Default: now."),
});

const statuses = field({ type: "string", examples: ["waiting", "failed,expired"] }, (value) => [
  ...new Set(
    [value]
      .flat()
      .flatMap((each) => String(each).split(","))
      .map((each) => readChoice(RUN_STATUSES, each)),
  ),
]);

export const runFilter = z.strictObject({
  automation: automationName.optional(),
  status: statuses.optional().describe("One status, or several with commas between them."),
  key: key.optional(),
});

export const runsQuery = pageQuery.extend(runFilter.shape);
