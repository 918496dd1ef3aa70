import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { RunView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { hasChildrenLeft } from "./calls.ts";

const ACTIVE_REFRESH_MS = 1000;
const REFRESH_MS_PER_STEP = 10;
/** Each adds a megabyte to the answer. */
const REFRESH_MS_PER_LONG_LIST = 2000;
/** Each answer has megabytes. */
const LARGE_REFRESH_MS = 10_000;
/** Someone else may still retry it. */
const FINISHED_REFRESH_MS = 30_000;

export function useRun(id: string): UseQueryResult<RunView> {
  return useQuery({
    queryKey: keys.run(id),
    queryFn: () => api.getRun(id),
    refetchInterval: ({ state: { data } }) => (data && isMoving(data) ? activeRefreshMs(data) : FINISHED_REFRESH_MS),
  });
}

function activeRefreshMs({ steps, steps_omitted }: RunView): number {
  if (steps_omitted) return LARGE_REFRESH_MS;
  const longLists = steps.filter(({ items_omitted }) => items_omitted !== undefined).length;
  return ACTIVE_REFRESH_MS + steps.length * REFRESH_MS_PER_STEP + longLists * REFRESH_MS_PER_LONG_LIST;
}

/** An attempt can outlast a run that was cancelled or has expired, and so can the runs that it has called. */
function isMoving({ finished_at, steps }: RunView): boolean {
  return finished_at === null || steps.at(-1)?.attempts.at(-1)?.status === "running" || steps.some(hasChildrenLeft);
}

export function rememberRun(run: RunView): void {
  // A read that began before the change would bring the old state back.
  void queryClient.cancelQueries({ queryKey: keys.run(run.id) });
  queryClient.setQueryData(keys.run(run.id), run);
}

export function failedToStart({ status, steps }: RunView): boolean {
  return status === "failed" && steps.length === 0;
}
