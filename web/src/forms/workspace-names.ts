// What the workspace holds that a step can name. Without an answer nothing is offered, and any name can still be typed.

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { LIMITS } from "../../../src/core/limits.ts";
import { STEP_TYPE_OF } from "../../../src/core/resources/connection.ts";
import type { Vars } from "../../../src/core/run/variables.ts";
import { shorten } from "../../../src/core/wording.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { type Offer, offer } from "./mapping/offers.ts";

const ALL = { limit: LIMITS.pageSize };
/** Every step's form asks, so without this each click on the canvas would fetch the lists again. */
const staleTime = 30_000;

/** What is worked out from their values asks for them afresh, with a `freshForMs` of 0. */
export function useVariables(freshForMs = staleTime): UseQueryResult<Vars> {
  return useQuery({
    queryKey: [...keys.variables, "values"],
    queryFn: async () =>
      Object.fromEntries((await api.listVariables(ALL)).data.map(({ name, value }) => [name, value])),
    staleTime: freshForMs,
  });
}

export function useVariableOffers(): Offer[] {
  const { data = {} } = useVariables();
  return Object.entries(data).map(([name, value]) => offer("Variables", ["vars", name], name, shorten(value, 60)));
}

export function useSecretNames(): string[] {
  const { data } = useQuery({ queryKey: [...keys.secrets, "offered"], queryFn: () => api.listSecrets(ALL), staleTime });
  return data?.data.map(({ name }) => name) ?? [];
}

/** Undefined until they are known. */
export function useConnectionNames(stepType: string): string[] | undefined {
  const { data } = useQuery({
    queryKey: [...keys.connections, "offered"],
    queryFn: () => api.listConnections(ALL),
    staleTime,
  });
  return data?.data.filter(({ type }) => STEP_TYPE_OF[type] === stepType).map(({ name }) => name);
}

/** Undefined until they are known. */
export function useTopicNames(): string[] | undefined {
  const { data } = useQuery({ queryKey: [...keys.topics, "offered"], queryFn: () => api.listTopics(ALL), staleTime });
  return data?.data.map(({ name }) => name);
}
