import type { PageView } from "../contract/page.ts";
import type { ServerFlags } from "./find-server.ts";
import type { Origins } from "./origins.ts";
import { type Line, styled } from "./output.ts";

export interface PageFlags extends ServerFlags {
  limit?: string;
  cursor?: string;
}

export const PAGE_ORIGINS: Origins = { limit: "--limit", cursor: "--cursor" };

export function nextPageHint({ next_cursor }: PageView<unknown>): Line[] {
  return next_cursor === null ? [] : ["", styled("dim", `For older ones, add --cursor ${next_cursor}`)];
}
