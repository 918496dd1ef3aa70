import { z } from "zod";

export const problemView = z.object({
  severity: z.enum(["error", "warning"]),
  code: z.string(),
  path: z.string().describe("The field, as in steps[0].for."),
  message: z.string(),
});

export const warningsView = z.array(problemView).describe("Warnings.");
