import type { AutomationView, VersionView } from "../../../src/contract/automations.ts";
import type { Written } from "../../../src/core/automation/written.ts";
import type { JsonObject } from "../../../src/core/json.ts";

export function savedDraftOf({ draft, draft_yaml }: AutomationView): Written {
  return { definition: draft as JsonObject, yaml: draft_yaml };
}

/** Of a version or a revision. */
export function writtenIn({ definition, yaml }: Pick<VersionView, "definition" | "yaml">): Written {
  return { definition: definition as JsonObject, yaml };
}
