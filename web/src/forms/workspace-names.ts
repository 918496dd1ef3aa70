// What the workspace holds that a step can name. Without an answer nothing is offered, and any name can still be typed.
import { useQuery } from "@tanstack/react-query";
import { LIMITS } from "../../../src/core/limits.ts";
import { STEP_TYPE_OF } from "../../../src/core/resources/connection.ts";
import { shorten } from "../../../src/core/wording.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { type Offer, offer } from "./mapping/offers.ts";

const ALL = { limit: LIMITS.pageSize };
/** Every step's form asks, so without this each click on the canvas would fetch the lists again. */
const staleTime = 30_000;

export function useVariableOffers(): Offer[] {
  const { data } = useQuery({
    queryKey: [...keys.variables, "offered"],
    queryFn: () => api.listVariables(ALL),
    staleTime,
  });
  return data?.data.map(({ name, value }) => offer("Variables", ["vars", name], name, shorten(value, 60))) ?? [];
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
