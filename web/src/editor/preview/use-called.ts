import { useQuery } from "@tanstack/react-query";
import { callsIn } from "../../../../src/core/automation/calls.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { queryClient } from "../../api/query-client.ts";
import { isCallable } from "../../automations/states.ts";
import { listAutomations } from "../../automations/use-automations.ts";
import { asText } from "../../forms/written.ts";

/** A name that is typed in the YAML is a new question at every key. */
const LIST_FRESH_MS = 5000;
const NONE: JsonObject[] = [];

export interface Called {
  /** Undefined until they have arrived. */
  called: JsonObject[] | undefined;
  error: unknown;
}

/** The live versions of the automations that a draft reaches through calls. Those not published are left out. */
export function useCalled(definition: JsonObject, enabled: boolean): Called {
  const own = asText(definition.name);
  const names = namesCalledBy([definition]);
  const { data, error } = useQuery({
    queryKey: keys.calledAutomations([own, ...names]),
    queryFn: () => readCalled(own, names),
    enabled: enabled && names.length > 0,
  });
  return { called: names.length === 0 ? NONE : data, error };
}

function namesCalledBy(definitions: JsonObject[]): string[] {
  return [...new Set(definitions.flatMap(callsIn).map(({ automation }) => automation))].sort();
}

async function readCalled(own: string, names: string[]): Promise<JsonObject[]> {
  const listed = await queryClient.fetchQuery({
    queryKey: keys.automationList,
    queryFn: listAutomations,
    staleTime: LIST_FRESH_MS,
  });
  // The draft takes the place of its own live version.
  const asked = new Set([own]);
  const called: JsonObject[] = [];
  for (let wanted = names; wanted.length > 0; ) {
    const fresh = listed.filter(isCallable).filter(({ name }) => wanted.includes(name) && !asked.has(name));
    for (const { name } of fresh) asked.add(name);
    const versions = await Promise.all(
      fresh.flatMap(({ name, version }) => (version === null ? [] : api.getVersion(name, version))),
    );
    const found = versions.map(({ definition }) => definition as JsonObject);
    called.push(...found);
    wanted = namesCalledBy(found);
  }
  return called;
}
