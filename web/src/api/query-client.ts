import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus, isConnectionLost } from "./failures.ts";
import { keys } from "./keys.ts";

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (query.queryKey[0] !== keys.session[0]) recheckSessionAfter(error);
    },
  }),
  mutationCache: new MutationCache({ onError: recheckSessionAfter }),
  // The browser's idea of being online says nothing of a server on the same machine.
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

/** The session's answer is what brings up the sign-in dialog, a changed role or the notice of a lost connection. */
export function recheckSessionAfter(error: unknown): void {
  if (!isConnectionLost(error) && !hasStatus(error, 401) && !hasStatus(error, 403)) return;
  void queryClient.invalidateQueries({ queryKey: keys.session }, { cancelRefetch: false });
}

/** Between two sessions the page may have been told that it is signed out, and its requests refused. */
export async function reloadForNewSession(): Promise<void> {
  await queryClient.invalidateQueries({ queryKey: keys.session });
  void queryClient.invalidateQueries();
}
