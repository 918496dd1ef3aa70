import type { PageQuery, PageView } from "../contract/page.ts";

/** Small enough that no single read holds up the server's timers. */
const PAGE_SIZE = 250;

export type PageReader<Item> = (query: PageQuery) => Promise<PageView<Item>>;

/** For lists that people keep by hand, and that are searched or shown whole. */
export async function allPages<Item>(list: PageReader<Item>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ limit: PAGE_SIZE, cursor });
    items.push(...page.data);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return items;
}
