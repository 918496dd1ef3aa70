import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { allPages } from "../../../src/client/all-pages.ts";
import type { ListedAutomationView } from "../../../src/contract/automations.ts";
import { startedBy } from "../../../src/contract/words.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";

const REFRESH_MS = 5000;
const REFRESH_MS_PER_AUTOMATION = 25;
const alphabet = new Intl.Collator("en", { numeric: true });

export type ListedAutomation = Omit<ListedAutomationView, "draft" | "draft_yaml"> & { startedBy: string };

interface Options {
  isLive?: boolean;
  enabled?: boolean;
}

export async function listAutomations(): Promise<ListedAutomation[]> {
  return (await allPages((query) => api.listAutomations(query)))
    .map(({ draft, draft_yaml, ...listed }) => ({ ...listed, startedBy: startedBy(listed) }))
    .sort((a, b) => alphabet.compare(a.title || a.name, b.title || b.name));
}

/** All of the workspace's, by title. A live list refreshes itself, less often the longer it is. */
export function useAutomations({ isLive = false, enabled = true }: Options): UseQueryResult<ListedAutomation[]> {
  return useQuery({
    queryKey: keys.automationList,
    enabled,
    queryFn: listAutomations,
    refetchInterval: ({ state }) => isLive && REFRESH_MS + (state.data?.length ?? 0) * REFRESH_MS_PER_AUTOMATION,
  });
}
