import { useInfiniteQuery } from "@tanstack/react-query";
import type { RunView, StepView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";

const PAGE_SIZE = 50;

export interface EarlierSteps {
  steps: StepView[];
  /** How many lie between these and the steps that came with the run. */
  left: number;
  isLoading: boolean;
  error: Error | null;
  loadMore(): void;
}

/** The steps that a large run's answer leaves out, from the first on. Finished steps never change. */
export function useEarlierSteps({ id, steps_omitted: omitted = 0 }: RunView): EarlierSteps {
  const limitAfter = (count: number): number => Math.max(1, Math.min(PAGE_SIZE, omitted - count));
  const query = useInfiniteQuery({
    queryKey: keys.earlierSteps(id),
    queryFn: ({ pageParam }) => api.listSteps(id, pageParam),
    initialPageParam: { limit: limitAfter(0), cursor: undefined as string | undefined },
    getNextPageParam: ({ next_cursor: cursor }, pages) =>
      cursor === null ? null : { cursor, limit: limitAfter(pages.flatMap(({ data }) => data).length) },
    enabled: false,
    gcTime: 0,
  });
  const steps = query.data?.pages.flatMap(({ data }) => data).slice(0, omitted) ?? [];
  return {
    steps,
    left: omitted - steps.length,
    isLoading: query.isFetching,
    error: query.error,
    loadMore: () => void query.fetchNextPage(),
  };
}
