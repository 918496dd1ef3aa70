import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { AutomationView } from "../../../src/contract/automations.ts";
import { api } from "../api/client.ts";
import { hasStatus } from "../api/failures.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";

const REFRESH_MS = 10_000;

/** Kept fresh, so its `draft` and `etag` follow other people's saves. */
export function useAutomation(name: string): UseQueryResult<AutomationView> {
  return useQuery({
    queryKey: keys.automation(name),
    queryFn: () => api.getAutomation(name),
    refetchInterval: ({ state }) => (state.data !== undefined || !hasStatus(state.error, 404)) && REFRESH_MS,
    staleTime: 1000,
  });
}

export function rememberedAutomation(name: string): AutomationView | undefined {
  return queryClient.getQueryData(keys.automation(name));
}

/** Shows the answer to a save, a publishing or a pause everywhere at once. */
export function rememberAutomation(automation: AutomationView): void {
  const queryKey = keys.automation(automation.name);
  // A read that began before the change would bring the old state back.
  void queryClient.cancelQueries({ queryKey, exact: true });
  queryClient.setQueryData(queryKey, automation);
  void queryClient.invalidateQueries({ queryKey: keys.automationList });
  void queryClient.invalidateQueries({ queryKey: keys.versions(automation.name) });
}
