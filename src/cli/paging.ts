import type { PageQuery } from "../client/client.ts";
import type { PageView } from "../contract/page.ts";
import { LIMITS } from "../core/limits.ts";
import type { ServerFlags } from "./find-server.ts";
import type { Origins } from "./origins.ts";
import { type Line, styled } from "./output.ts";

export interface PageFlags extends ServerFlags {
  limit?: string;
  cursor?: string;
}

export const PAGE_ORIGINS: Origins = { limit: "--limit", cursor: "--cursor" };

type PageReader<Item> = (query: PageQuery) => Promise<PageView<Item>>;

export async function readAllPages<Item>(readPage: PageReader<Item>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await readPage({ limit: LIMITS.pageSize, cursor });
    items.push(...page.data);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return items;
}

export async function readAllByName<Item extends { name: string }>(readPage: PageReader<Item>): Promise<Item[]> {
  return (await readAllPages(readPage)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function nextPageHint({ next_cursor }: PageView<unknown>): Line[] {
  return next_cursor === null ? [] : ["", styled("dim", `For older ones, add --cursor ${next_cursor}`)];
}
