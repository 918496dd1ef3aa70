import { Text } from "@mantine/core";
import { type QueryKey, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { CountView } from "../../../src/contract/filter.ts";
import { matchesInWords } from "../../../src/contract/words.ts";

interface MatchCountProps {
  /** As in "run". */
  noun: string;
  queryKey: QueryKey;
  count: () => Promise<CountView>;
  refreshMs: number;
}

/** It is asked for by itself, so that the list never waits for it. */
export function MatchCount({ noun, queryKey, count, refreshMs }: MatchCountProps): ReactNode {
  const { data } = useQuery({ queryKey, queryFn: count, refetchInterval: refreshMs });
  return (
    <Text size="sm" c="dimmed" flex="1 0 auto">
      {data && matchesInWords(data, noun)}
    </Text>
  );
}
