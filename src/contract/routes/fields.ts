// What routes of several resources have in common.
import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";

/** The limits on content count compact JSON. A request has room beyond them for indentation and escapes. */
export const REQUEST_BYTES = { plain: 4 * LIMITS.dataBytes, withAutomation: 4 * LIMITS.automationBytes };

export const named = z.object({ name: z.string().describe("The automation's name.") });

export const conditionHeaders = z.looseObject({
  "if-match": z
    .string()
    .optional()
    .describe(
      "The draft's ETag. If the draft is another by now, or a version has gone live past it, the answer is 412.",
    ),
});

export const saveHeaders = conditionHeaders.extend({
  "if-none-match": z.string().optional().describe("With *, the answer is 412 if the automation exists."),
});

export const resourceSaveHeaders = z.looseObject({
  "if-match": z
    .string()
    .optional()
    .describe("Its `etag`, or * for any. If it has changed since, or is gone, the answer is 412."),
  "if-none-match": z.string().optional().describe("With *, the answer is 412 if it exists."),
});

/** For a body that its handler checks, so as to report its problems together with others. */
export function documentedAs<Input = unknown>(
  schema: z.ZodType<unknown, Input> | Record<string, unknown>,
): z.ZodType<unknown, Input> {
  const { $schema: _dialect, ...described } =
    schema instanceof z.ZodType ? z.toJSONSchema(schema, { io: "input" }) : schema;
  return z.unknown().meta(described as z.core.GlobalMeta) as z.ZodType<unknown, Input>;
}
