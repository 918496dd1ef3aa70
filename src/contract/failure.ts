import { z } from "zod";
import { problemView } from "../core/schema/problem-view.ts";
import { questionView } from "./calendars.ts";

/** Problem details, as in RFC 9457. */
export const failureView = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  problems: z.array(problemView).optional().describe("With status 422: everything that is wrong with the request."),
  question: questionView.optional().describe("For a calendar's file that could be read in several ways."),
});
export type FailureView = z.output<typeof failureView>;
