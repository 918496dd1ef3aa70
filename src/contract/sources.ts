import { z } from "zod";
import { instantView } from "../core/run/view.ts";
import { etagView } from "./resources.ts";

export const sourceView = z.object({
  name: z.string(),
  url: z.string().describe("Where the other system posts. Whoever knows it can send events."),
  path: z.string().describe("The same, below the server's address."),
  definition: z.record(z.string(), z.unknown()),
  last_refusal: z
    .object({ at: instantView, code: z.string(), message: z.string() })
    .nullable()
    .describe("The last post that was refused since the source was saved."),
  warning: z.string().nullable().describe("Set if its secret has not the form that its signature needs."),
  etag: etagView,
  created_at: instantView,
  updated_at: instantView,
});
export type SourceView = z.output<typeof sourceView>;

export const hookView = z.object({
  id: z.string().nullable().describe("The first event's. Null if the source's `where` left the post out."),
  duplicate: z.boolean().describe("Whether all of its events had come before."),
  events: z
    .array(z.object({ id: z.string(), duplicate: z.boolean() }))
    .optional()
    .describe("Only from a source that makes an event of each item."),
});
