import { allPages } from "../../client/all-pages.ts";
import type { AutomationView } from "../../contract/automations.ts";
import { startedBy } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { nextOccurrence } from "../display/automation.ts";
import { statusSpan } from "../display/status.ts";
import { table } from "../display/table.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report, type Span } from "../output.ts";

export async function list(flags: ServerFlags): Promise<void> {
  const data = await callServer(flags, (client) => allPages((query) => client.listAutomations(query)));
  const hasOwners = data.some(({ owner }) => owner !== null);
  const heads = ["name", ...(hasOwners ? ["owner"] : []), "state", "version", "starts", "next"];
  const rows = data
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((each) => [each.name, ...(hasOwners ? [each.owner ?? ""] : []), ...standing(each)]);
  report(flags, { data, next_cursor: null }, () =>
    data.length === 0 ? [`There are no automations yet. To add one: ${invocation()} publish FILE`] : table(rows, heads),
  );
}

function standing(automation: AutomationView): Span[] {
  const { state, version, has_unpublished_changes } = automation;
  if (version === null) return [statusSpan(state)];
  const live = `${version}${has_unpublished_changes ? " + draft" : ""}`;
  return [statusSpan(state), live, startedBy(automation), nextOccurrence(automation)];
}
