import { allPages, type PageReader } from "../client/all-pages.ts";
import type { PageView } from "../contract/page.ts";
import type { ServerFlags } from "./find-server.ts";
import type { Origins } from "./origins.ts";
import { type Line, styled } from "./output.ts";

export interface PageFlags extends ServerFlags {
  limit?: string;
  cursor?: string;
}

export const PAGE_ORIGINS: Origins = { limit: "--limit", cursor: "--cursor" };

export async function readAllByName<Item extends { name: string }>(readPage: PageReader<Item>): Promise<Item[]> {
  return (await allPages(readPage)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function nextPageHint({ next_cursor }: PageView<unknown>, which = "older"): Line[] {
  return next_cursor === null ? [] : ["", styled("dim", `For ${which} ones, add --cursor ${next_cursor}`)];
}
