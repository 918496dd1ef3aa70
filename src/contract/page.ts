import { z } from "zod";
import { LIMITS } from "../core/limits.ts";
import { integer } from "../core/schema/fields.ts";

export const DEFAULT_PAGE_SIZE = 50;

export const pageQuery = z.strictObject({
  limit: integer(1, LIMITS.pageSize)
    .optional()
    .describe(`Default ${DEFAULT_PAGE_SIZE}. A page of large items may hold fewer.`),
  cursor: z.string().optional().describe("The `next_cursor` of the page before."),
});

export type PageQuery = z.input<typeof pageQuery>;

export interface PageView<Item> {
  data: Item[];
  next_cursor: string | null;
}

export function pageView<Item>(item: z.ZodType<Item>, order = "Newest first."): z.ZodType<PageView<Item>> {
  return z.object({
    data: z.array(item).describe(order),
    next_cursor: z.string().nullable().describe("Null on the last page."),
  });
}
