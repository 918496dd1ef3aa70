import type { z } from "zod";
import type { CountView } from "../contract/filter.ts";
import { DEFAULT_PAGE_SIZE, type PageView, type pageQuery } from "../contract/page.ts";
import type { Json } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { refuseAt } from "../core/problem.ts";
import type { Page, PageRequest } from "../store/page.ts";

type PageQuery = z.output<typeof pageQuery>;

function refuseCursor(): never {
  return refuseAt(
    ["cursor"],
    "invalid_field",
    'This is no cursor. Pass on "next_cursor" from the page before, as it is.',
  );
}

export function pageRequest({ limit = DEFAULT_PAGE_SIZE, cursor }: PageQuery): PageRequest {
  if (!cursor) return { limit };
  return /^\d{1,15}$/.test(cursor) ? { limit, before: Number(cursor) } : refuseCursor();
}

/** For a list whose cursor is no number. */
export function pageRequestBy<Cursor>(
  shape: z.ZodType<Cursor>,
  { limit = DEFAULT_PAGE_SIZE, cursor }: PageQuery,
): PageRequest<Cursor> {
  if (!cursor) return { limit };
  try {
    return { limit, before: shape.parse(JSON.parse(Buffer.from(cursor, "base64url").toString())) };
  } catch {
    return refuseCursor();
  }
}

export function viewPage<Item, View>({ items, next }: Page<Item, Json>, view: (item: Item) => View): PageView<View> {
  const cursor = typeof next === "number" ? String(next) : Buffer.from(JSON.stringify(next)).toString("base64url");
  return { data: items.map(view), next_cursor: next === null ? null : cursor };
}

export async function viewCount(countUpTo: (most: number) => Promise<number>): Promise<CountView> {
  const count = await countUpTo(LIMITS.matchesCounted + 1);
  return { count: Math.min(count, LIMITS.matchesCounted), is_exact: count <= LIMITS.matchesCounted };
}
