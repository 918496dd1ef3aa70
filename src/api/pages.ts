import type { z } from "zod";
import { DEFAULT_PAGE_SIZE, type PageView, type pageQuery } from "../contract/page.ts";
import { refuseAt } from "../core/problem.ts";
import type { Page, PageRequest } from "../store/page.ts";

export function pageRequest({ limit = DEFAULT_PAGE_SIZE, cursor }: z.output<typeof pageQuery>): PageRequest {
  if (!cursor) return { limit };
  if (/^\d{1,15}$/.test(cursor)) return { limit, before: Number(cursor) };
  return refuseAt(
    ["cursor"],
    "invalid_field",
    'This is no cursor. Pass on "next_cursor" from the page before, as it is.',
  );
}

export function viewPage<Item, View>({ items, next }: Page<Item>, view: (item: Item) => View): PageView<View> {
  return { data: items.map(view), next_cursor: next === null ? null : String(next) };
}
