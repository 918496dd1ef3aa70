import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { RunView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";

const ACTIVE_REFRESH_MS = 1000;
const REFRESH_MS_PER_STEP = 10;
/** Someone else may still retry it. */
const FINISHED_REFRESH_MS = 30_000;

export function useRun(id: string): UseQueryResult<RunView> {
  return useQuery({
    queryKey: keys.run(id),
    queryFn: () => api.getRun(id),
    refetchInterval: ({ state: { data } }) =>
      data?.finished_at === null ? ACTIVE_REFRESH_MS + data.steps.length * REFRESH_MS_PER_STEP : FINISHED_REFRESH_MS,
  });
}

export function rememberRun(run: RunView): void {
  // A read that began before the change would bring the old state back.
  void queryClient.cancelQueries({ queryKey: keys.run(run.id) });
  queryClient.setQueryData(keys.run(run.id), run);
}
