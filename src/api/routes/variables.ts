import type { VariableView } from "../../contract/resources.ts";
import type { VARIABLE_ROUTES } from "../../contract/routes/resources.ts";
import { existingResource } from "../../engine/resources/resources.ts";
import type { StoredResource } from "../../store/resources.ts";
import { expectationOf } from "../etags.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

function viewVariable(stored: StoredResource): VariableView {
  return { ...viewNameAndDates(stored), value: stored.plain as string };
}

export function variableHandlers({ engine, store: { read } }: Services): Handlers<typeof VARIABLE_ROUTES> {
  return {
    listVariables: async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "variable", pageRequest(query)), viewVariable),

    getVariable: async ({ workspaceId, params: { name } }) =>
      viewVariable(await existingResource(read, { workspaceId, kind: "variable", name })),

    setVariable: async ({ workspaceId, params: { name }, headers, body, audit }) =>
      viewVariable(await engine.variables.set(workspaceId, name, body.value, expectationOf({ headers }), audit())),

    deleteVariable: async ({ workspaceId, params: { name }, audit }) => {
      await engine.variables.delete(workspaceId, name, audit());
    },
  };
}
