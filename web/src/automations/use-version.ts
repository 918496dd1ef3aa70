import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { VersionView } from "../../../src/contract/automations.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";

/** With null, nothing is asked. */
export function useVersion(name: string, version: number | null): UseQueryResult<VersionView> {
  return useQuery({
    queryKey: keys.version(name, version ?? 0),
    queryFn: version === null ? skipToken : () => api.getVersion(name, version),
  });
}
