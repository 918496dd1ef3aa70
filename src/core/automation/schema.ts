import { z } from "zod";
import { eventTriggerSchema } from "../event/trigger.ts";
import { anyValue } from "../expression/fields.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { keyedTriggerSchema } from "../schedule/keyed.ts";
import { scheduleSchema } from "../schedule/schedule.ts";
import { choice, runData } from "../schema/fields.ts";
import { STEP_TYPES } from "../steps/step-types.ts";
import { automationName } from "./name.ts";
import { settingsSchema } from "./settings.ts";

export interface ManualTrigger {
  type: "manual";
  sample?: Json | undefined;
}

const manualSchema = z.strictObject({
  type: choice(["manual"]),
  sample: runData.optional().describe("The data that a preview uses unless it is given other data."),
});

export const TRIGGER_TYPES = [
  { type: "schedule", schema: scheduleSchema },
  { type: "manual", schema: manualSchema },
  { type: "event", schema: eventTriggerSchema },
] as const;

const heading = {
  $schema: z.string().optional().describe("Where editors find this schema. Belfry ignores it."),
  name: automationName.describe("Unique in the workspace."),
  title: z.string().max(200, "A title has at most 200 characters.").optional(),
  description: z.string().optional(),
};

/** The outer fields. The parts are read one by one, so that a fault in one hides none in another. */
export const outlineSchema = z.strictObject({
  ...heading,
  trigger: z.record(z.string(), z.unknown()),
  settings: z.unknown().optional(),
  steps: z.array(z.unknown()).min(1, "List at least one step."),
  result: z.unknown().optional(),
});

/** The same schemas as one JSON Schema, for editors. */
export function automationJsonSchema(): Record<string, unknown> {
  const whole = z.strictObject({
    ...heading,
    trigger: z.union([...TRIGGER_TYPES.map(({ schema }) => schema), keyedTriggerSchema]),
    settings: settingsSchema.optional(),
    steps: z
      .array(z.union(STEP_TYPES.map(({ schema }) => schema)))
      .min(1)
      .max(LIMITS.steps),
    result: anyValue.optional().describe("What a run gives when it succeeds. The run that called it can read that."),
  });
  return z.toJSONSchema(whole.meta({ title: "Belfry automation" }), { io: "input", target: "draft-7" });
}
