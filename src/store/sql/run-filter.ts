import { RUN_STATUSES } from "../../core/run/run.ts";
import type { RunFilter } from "../runs.ts";
import { STORED_STATUSES } from "./run-rows.ts";

/**
 * One SELECT for each stretch of an index that holds matching runs in order, so that they merge
 * without sorting. They take the filter's fields and `before` by name.
 */
export function selectsFor(
  columns: string,
  { automationId, key, statuses = RUN_STATUSES, withoutReplaced }: RunFilter,
): string[] {
  const stored = RUN_STATUSES.filter((status) => statuses.includes(status))
    .flatMap((status) => STORED_STATUSES[status] ?? [status])
    .filter((status) => !(withoutReplaced && status === "replaced"))
    .map((status) => `'${status}'`);
  const index =
    key !== undefined ? "runs_of_key" : automationId !== undefined ? "runs_of_automation" : "runs_of_workspace";
  const select = `
    SELECT ${columns} FROM runs INDEXED BY ${index} WHERE seq < @before
    AND ${automationId === undefined ? "workspace_id = @workspaceId" : "automation_id = @automationId"}`;
  if (key !== undefined)
    return [`${select} AND workspace_id = @workspaceId AND key = @key AND status IN (${stored.join(", ")})`];
  return stored.map((status) => `${select} AND status = ${status}`);
}

export function valuesFor({ workspaceId, automationId, key }: RunFilter, before: number): object {
  return { workspaceId, automationId, key, before };
}
